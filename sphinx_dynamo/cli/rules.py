"""`sphinx-dynamo rules`."""

from argparse import Namespace

from sphinx_dynamo.cli.arguments import Commands, add_command
from sphinx_dynamo.model.finding import UsageError
from sphinx_dynamo.model.spelling import did_you_mean
from sphinx_dynamo.rules.registry import all_rules


def declare(commands: Commands) -> None:
    purpose = "list the rules, or explain one"
    parser = add_command(commands, "rules", run, purpose, "rules", "rules link-moved")
    parser.add_argument("name", nargs="?", metavar="RULE")


def run(options: Namespace) -> int:
    rules = all_rules()
    if options.name is None:
        width = max(map(len, rules))
        for rule in rules.values():
            print(f"{rule.name:{width}}  {rule.level:7}  {rule.summary}")
    elif options.name in rules:
        name, level, summary, example, fix, _ = rules[options.name]
        print(f"{name} ({level})\n{summary}\n\nExample: {example}\nFix: {fix}")
    else:
        raise UsageError(f"{options.name} is not a rule{did_you_mean(options.name, rules)}")
    return 0
