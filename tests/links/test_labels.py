"""References to labels, here and in other projects."""

import re
from textwrap import dedent

from repos import agreed, site


def test_the_default_role_is_checked_and_mended(repo):
    repo.write(site("b.md", "r.rst", conf='default_role = "any"\n'))
    repo.write({"docs/r.rst": "R\n=\n\n`the page <b>` `gone`\n"})
    assert agreed(repo)[0] == [("link-missing", "docs/r.rst", 4)]
    repo.run("mv", "docs/b.md", "docs/g/")
    assert "`the page <g/b>`" in repo.read("docs/r.rst")


def test_a_label_may_hold_a_colon(repo):
    links = "[t](howto:proxy) [t](howto:nope) [t](tel:+1) [t](app://open) <host:port> [t](py:thing)"
    links += " [t](eq:one) [t](c:d.md)\n\n```{math}\n:label: eq:one\nx\n```"
    repo.write(site("a.md", "b.md", "c:d.md", conf='myst_url_schemes = ["https", "py"]\n')).write(
        {"docs/a.md": "(howto:proxy)=\n# A\n", "docs/b.md": f"# B\n\n{links}\n"}
    )
    findings, build = agreed(repo)
    assert findings == [("link-missing", "docs/b.md", 3)]
    assert "no page has the label howto:nope" in build.log
    assert 'href="a.html#howto-proxy"' in build.read("b.html")
    assert "c:d.md" not in re.findall('href="([^"]*)', build.read("b.html"))


def test_an_inventory_that_does_not_load_makes_no_reference_dead(repo):
    conf = """
        extensions += ["sphinx.ext.intersphinx"]
        intersphinx_mapping = {"py": ("https://example.org/", "absent.inv")}
        """
    repo.write(site("r.rst", conf=dedent(conf)))
    build = repo.write({"docs/r.rst": "R\n=\n\n:ref:`py:a` :doc:`py:b`\n\n:doc:`gone`\n"}).build()
    assert build.findings == [("link-missing", "docs/r.rst", 6, 7)]


def test_intersphinx_may_come_with_another_extension(repo):
    repo.write(site("r.rst", conf="intersphinx_disabled_reftypes = []\n"))
    assert repo.write({"docs/r.rst": "R\n=\n\n:doc:`library/re` :ref:`re`\n"}).check() == []


def test_a_title_is_a_fragment_under_autosectionlabel(repo):
    repo.write(site("a.md", conf='extensions += ["sphinx.ext.autosectionlabel"]\n'))
    repo.write({"docs/a.md": '# A\n\n<a href="#🎉news">t</a>\n\n## 🎉News\n'})
    assert agreed(repo)[0] == []


def test_each_docstring_fault_is_at_its_own_line(repo):
    conf = 'import sys\nsys.path.insert(0, "..")\nextensions += ["sphinx.ext.autodoc"]\n'
    code = '# install\ndef a():\n    """:ref:`Install`"""\ndef b():\n    """:ref:`install`"""\n'
    repo.write(site("api.rst", conf=conf)).write({"shop.py": code})
    repo.write({"docs/api.rst": "API\n===\n\n.. automodule:: shop\n   :members:\n"})
    assert repo.build().findings == [("link-missing", "shop.py", line, 14) for line in (3, 5)]


def test_what_is_long_gone_and_still_linked_may_be_generated(repo):
    names = [f"key-{letter}" for letter in "abcdefghijkl"]
    page = "# A\n\n[t](table.md) " + " ".join(f"{{ref}}`{name}`" for name in names)
    files = {"docs/a.md": page + "\n\n```{keys}\n```\n", "docs/Makefile": "table.md:\n"}
    gone = {"docs/keys.md": "".join(f"({name})=\n# K\n" for name in names), "docs/table.md": "x"}
    spare = {f"spare/{number}": str(number) for number in range(10)}
    repo.write(site("a.md", conf='extensions.append("keys")\n') | files | gone | spare).commit()
    repo.git("rm", "-q", *gone)
    assert [finding["level"] for finding in repo.check()] == ["error"] * 13
    for file in spare:
        repo.git("rm", "-q", file)
        repo.commit()
    for _ in range(55):
        repo.git("commit", "-q", "--allow-empty", "-m", "Work")
    assert [finding["level"] for finding in repo.check()] == ["warning"] * 2
