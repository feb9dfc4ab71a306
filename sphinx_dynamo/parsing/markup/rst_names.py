"""Matches the references of a reStructuredText file with the names that it defines."""

import re

from sphinx_dynamo.parsing.markup.collector import Collector, link_name

_MENTION = re.compile(rb"_(?<=[\w`|\x80-\xff]_)(?![^\W_])")
_NAME_BEFORE = re.compile(
    rb"(?:`([^`]++)`|\|([^|]++)\||<([^<>]++)|((?<![\w.+-])[\w.+\x80-\xff-]++))\Z"
)
_LONGEST_NAME = 200


def match_names(out: Collector) -> None:
    """Flag the targets that nothing in the file uses, and the references that nothing defines.

    The latter are tentative: an included file or the site's `rst_epilog` may define them.
    """
    titles = {_letters(heading.text) for heading in out.document.headings}
    for whole, name in out.rst_references:
        text = " ".join(out.text(*name).replace("\\", "").split())
        if link_name(text) not in out.link_names and _letters(text) not in titles:
            problem = f"is shown as text: nothing defines _{text}"
            out.mistake(whole, name, None, problem)
            out.amend_link(tentative=True)
    if out.rst_targets:
        used = _mentioned_names(out.data)
        unused = {place for place, names in out.rst_targets.items() if used.isdisjoint(names)}
        out.document.links[:] = [
            link._replace(is_unused=True) if (link.line, link.column) in unused else link
            for link in out.document.links
        ]


def _letters(title: str) -> str:
    """A title without its punctuation, some of which the scanner drops as markup."""
    return re.sub(r"\W", "", title.lower())


def _mentioned_names(data: bytes) -> set[str]:
    """Every name that stands before an underscore, in prose or in a directive's options."""
    names = set()
    for mention in _MENTION.finditer(data):
        end = mention.start()
        at = max(end - _LONGEST_NAME, 0)
        while name := _NAME_BEFORE.search(data, at, end):
            names.add(link_name(name[name.lastindex or 0].decode(errors="ignore")))
            at = name.start() + 1
    return names
