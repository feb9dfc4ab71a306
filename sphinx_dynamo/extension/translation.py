"""Lets Sphinx extract and translate the text of views, and keeps translated links right."""

from collections.abc import Iterator, Sequence
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform

from sphinx_dynamo.extension.state import app_of

IS_VIEW = "dynamo_view"
"""Set on the outermost nodes of a view."""
_FRAGMENTS = "dynamo_fragments"


class Phrase(nodes.Inline, nodes.Element, addnodes.translatable):
    """Text whose translation is shown as it is. Sphinx would parse a paragraph's as markup."""

    def preserve_original_messages(self) -> None:
        pass

    def extract_original_messages(self) -> Sequence[str]:
        return [self.rawsource]

    def apply_translated_message(self, original_message: str, translated_message: str) -> None:
        self[:] = [nodes.Text(translated_message)]


class BeforeTranslation(SphinxTransform):
    default_priority = 15  # Sphinx translates at 20

    def apply(self, **kwargs: Any) -> None:
        if not is_translated(self.config) and not _is_extracting(self):
            return
        for view in list(self.document.findall(_is_view)):
            for holder, text in list(_phrases(view)):
                phrase = Phrase(text.astext(), text)
                phrase.source, phrase.line = view.source, view.line
                holder[:] = [phrase]
        # Sphinx would give all of a paragraph's Markdown links to one page the same fragment.
        self.env.current_document[_FRAGMENTS] = [
            (link, link.attributes.pop("reftargetid"))
            for link in self.document.findall(addnodes.pending_xref)
            if "reftargetid" in link
        ]


class AfterTranslation(SphinxTransform):
    default_priority = 21

    def apply(self, **kwargs: Any) -> None:
        for link, fragment in self.env.current_document.pop(_FRAGMENTS, None) or ():
            link["reftargetid"] = fragment
        if is_translated(self.config) and not _is_extracting(self):
            for phrase in list(self.document.findall(Phrase)):
                phrase.parent.replace(phrase, phrase.children)


def is_translated(config: Config) -> bool:
    """Whether the build may replace text. Sphinx takes the sources to be in plain `en`."""
    return bool(config.language != "en")


def _is_extracting(transform: SphinxTransform) -> bool:
    return app_of(transform.env).builder.name == "gettext"


def _is_view(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and IS_VIEW in node


def _phrases(node: nodes.Node) -> Iterator[tuple[nodes.Element, nodes.Text]]:
    """Each text that stands alone in an element. Code and parts of a sentence are left out."""
    if not isinstance(node, nodes.Element) or isinstance(
        node, nodes.FixedTextElement | nodes.literal
    ):
        return
    if isinstance(node, nodes.title | nodes.rubric) and node.rawsource:
        return  # Sphinx translates these itself
    texts = [child for child in node.children if isinstance(child, nodes.Text) and child.strip()]
    if not any(character.isalpha() for text in texts for character in text):
        for child in node.children:
            yield from _phrases(child)
    elif len(node.children) == 1:
        yield node, texts[0]


def setup_translation(app: Sphinx) -> None:
    app.add_transform(BeforeTranslation)
    app.add_transform(AfterTranslation)
