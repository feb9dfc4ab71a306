"""A container that HTML writes with attributes, and every other builder as a plain one."""

from collections.abc import Iterable, Mapping

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class dynamo_element(nodes.container):
    pass


def element(
    name: str, children: Iterable[nodes.Node], attributes: Mapping[str, str] | None = None
) -> dynamo_element:
    return dynamo_element("", *children, classes=[name], html=dict(attributes or {}))


def _visit(html: HTML5Translator, node: dynamo_element) -> None:
    html.body.append(html.starttag(node, "div", **node["html"]))


def _depart(html: HTML5Translator, node: dynamo_element) -> None:
    html.body.append("</div>\n")


def setup_elements(app: Sphinx) -> None:
    app.add_node(dynamo_element, html=(_visit, _depart))
