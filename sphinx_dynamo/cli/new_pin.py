"""`sphinx-dynamo new pin`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.cli.console import open_checker
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.model.spelling import count_of
lazy from sphinx_dynamo.parsing.values.sources import Source
lazy from sphinx_dynamo.pins.new_pin import Proposal, entry_text, plan_pin
lazy from sphinx_dynamo.workspace.writing import carry_out


def declare(kinds: Commands) -> None:
    example = "new pin tool --from pyproject.toml --key project.version"
    purpose = "add a pin, with the patterns in which pages use its version"
    parser = add_command(kinds, "pin", run, purpose, example)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--from", dest="file", required=True, metavar="FILE", help="the file with the version"
    )
    selector = parser.add_mutually_exclusive_group(required=True)
    selector.add_argument("--key", help="a dotted path in TOML, YAML or JSON")
    selector.add_argument("--requirement", help="a Python package that the file requires")
    selector.add_argument("--pattern", help="a regular expression with one group")
    selector.add_argument("--symbol", help="a name in a Python file")


def run(options: Namespace) -> int:
    if not options.name.strip():
        raise UsageError("a pin needs a name")
    with open_checker(options, writes=True) as checker:
        selectors = (options.requirement, options.key, options.pattern, options.symbol)
        source = Source(checker.tree.path_of(options.file), *selectors)
        pin, value, proposals, file, plan = plan_pin(checker.docs, options.name, source)
        print(f"{pin.name} is at {value}.")
        _show("Patterns added:", [each for each in proposals if each.is_taken])
        _show(
            "Not added; add any that mean this version:", [p for p in proposals if not p.is_taken]
        )
        if pin.excepted:
            print(f"\nLeft alone, as they are about other releases: {', '.join(pin.excepted)}")
        if not pin.patterns:
            raise UsageError(
                f"no page has {value} or an earlier version next to the name {pin.name}; "
                f"add this to {file}, with a pattern:\n\n{entry_text(pin, source)}"
            )
        carry_out(checker.tree, plan)
        print(f"\nWrote {file}. `sphinx-dynamo check --diff` shows the changes.")
    return 0


def _show(title: str, proposals: list[Proposal]) -> None:
    if proposals:
        print(f"\n{title}")
    width = max((len(proposal.pattern) for proposal in proposals), default=0)
    for pattern, matches, stale, _ in proposals:
        changes = f"{len(stale)} in {count_of(len(set(stale)), 'file')}" if stale else "none"
        print(f"  {pattern:{width}}  finds {matches}, would change {changes}")
