"""Views full of markup characters, and what a reader should see when they are printed."""

from hypothesis import strategies as st

from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.views import blocks as view

FRAGMENTS = [
    *"\\`*_{}[]()<>#+-.!|~$&;:=%^\"' \n\t",
    *("a", "é", "漢", "1", "import ", "export ", "&amp;", "&#35;", "www.", "https://x.org/"),
    *("<!--", "-->", "{/*", "*/}", "<b>", "```", ":::", "---", "1. ", "[x]: y", "[ ] ", "\\|"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)


def _emphasised(inner):
    content = st.lists(inner, max_size=3).map(tuple)
    return st.builds(view.Strong, content) | st.builds(view.Emphasis, content)


_unlinked = st.recursive(texts | st.builds(view.Code, texts), _emphasised, max_leaves=4)
_links = st.builds(
    view.WrittenLink,
    st.lists(_unlinked, min_size=1, max_size=2).map(tuple),
    texts.map("page{}".format),
    st.just(Place("data.yaml")),
)
inlines = st.lists(_unlinked | _links, max_size=4).map(tuple)


def as_written(link):
    return link.target if isinstance(link, view.WrittenLink) else link.path


def letters(content, styles=frozenset()):
    """Each visible character, with the tags around it."""
    tags = {view.Strong: "strong", view.Emphasis: "em", view.WrittenLink: "a", view.Code: "code"}
    found = []
    for span in content:
        if isinstance(span, str):
            found += [(character, styles) for character in span if not character.isspace()]
        else:
            inner = (span.text,) if isinstance(span, view.Code) else span.content
            found += letters(inner, styles | {tags[type(span)]})
    return found
