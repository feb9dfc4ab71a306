"""Values read from Python with `symbol`, and the place of every kind of value."""

import pytest

from sphinx_dynamo.parsing.values.sources import Source, SourceError, read_value, read_values

MODULE = """
    import enum
    from elsewhere import LIMIT, Level, Wren
    __version__: str = "1.20"
    RATIO = 1.10
    BASE = ("a", "b")
    NAMES = [*BASE, Wren] + ["c"]
    NAMES.append("d")
    FROZEN = frozenset({"x"})

    class Engine(enum.Enum):
        FAST = "fast-one"
        SLOW = 2
        _hidden = 3

    class Mode(enum.StrEnum):
        EAGER = enum.auto()

    @dataclass
    class Spec:
        context: int
        lora: bool = False

    MODELS = {"wren": Spec(8 * 1024), Engine.FAST: Spec(context=LIMIT, lora=True)}
    MODELS["heron"] = Spec(1, level=Level.BETA)
    PAIRS = OrderedDict([("one", ("module", "Class"))], two=2)

    BUILT = [name.upper() for name in BASE]
    GROWN = ["a"]
    if extra:
        GROWN.append("b")
    REGISTRY = {}
    def register(cls):
        REGISTRY[cls.name] = cls
"""


@pytest.mark.parametrize(
    ("symbol", "texts"),
    [
        ("__version__", "1.20"),
        ("RATIO", "1.10"),
        ("NAMES", "a b Wren c d"),
        ("FROZEN", "x"),
        ("Engine", "fast-one SLOW"),
        ("Engine.FAST", "fast-one"),
        ("Mode", "eager"),
        ("MODELS.wren.context", "8192"),
        ("MODELS.wren.lora", "false"),
        ("MODELS.fast-one.lora", "true"),
        ("MODELS.heron.level", "BETA"),
        ("PAIRS.one.1", "Class"),
        ("PAIRS.two", "2"),
    ],
)
def test_symbol(repo, symbol, texts):
    tree = repo.write({"m.py": MODULE}).project.tree
    assert [v.text for v in read_values(tree, Source("m.py", symbol=symbol))] == texts.split()


@pytest.mark.parametrize(
    ("symbol", "message"),
    [
        ("BUILT", "BUILT is computed at m.py:27"),
        ("GROWN", "GROWN is computed at m.py:29"),
        ("REGISTRY", "REGISTRY is computed at m.py:32"),
        ("MODELS.fast-one.context", "is computed at m.py:23"),
        ("MODLES", "m.py has no symbol MODLES; did you mean MODELS?"),
        ("BASE", "BASE in m.py is a list; BASE.0 is its first value"),
    ],
)
def test_what_only_running_the_code_would_tell_is_an_error(repo, symbol, message):
    with pytest.raises(SourceError) as raised:
        read_value(repo.write({"m.py": MODULE}).project.tree, Source("m.py", symbol=symbol))
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("file", "text", "selector", "place"),
    [
        ("a.toml", '[x]\nv = "7"\n[y]\nabout = "v 7"\nv = "7"\n', {"key": "y.v"}, (5, 6)),
        ("a.json", '{"x": {"v": 7},\n "y": [{"v": 7},\n {"v": 7}]}', {"key": "y.1.v"}, (3, 8)),
        ("a.yaml", 'x: 7\ny: "7"\n', {"key": "y"}, (2, 5)),
        ("a.py", 'É = 1; V = "7"\n', {"symbol": "V"}, (1, 12)),
        ("a.sh", "A=1\r\nV=7\r\n", {"pattern": "V=(.+)"}, (2, 3)),
        ("a.txt", "a==1 \\\n --hash=x\nv==7\n", {"requirement": "v"}, (3, 1)),
    ],
)
def test_a_value_has_its_place(repo, file, text, selector, place):
    tree = repo.write({file: text.encode()}).project.tree
    assert read_value(tree, Source(file, **selector)) == ("7", (file, *place))


@pytest.mark.parametrize(
    ("file", "name", "version"),
    [
        ("r.txt", "loose", "1.5"),
        ("r.txt", "ranged", ">=1,<2"),
        ("r.txt", "indirect", "3"),
        ("pyproject.toml", "replaced", "9"),
        ("pyproject.toml", "narrowed", "2.1"),
    ],
)
def test_constraints_and_overrides_decide_a_version(repo, file, name, version):
    files = {
        "r.txt": "-c limits.txt\nloose>=1\nranged>=1\n",
        "limits.txt": "loose==1.5\nranged<2\nindirect==3\n",
        "pyproject.toml": """
            [project]
            dependencies = ["replaced==1", "narrowed>=2"]
            [tool.uv]
            override-dependencies = ["replaced==9"]
            constraint-dependencies = ["narrowed==2.1"]
        """,
    }
    assert read_value(repo.write(files).project.tree, Source(file, name)).text == version
