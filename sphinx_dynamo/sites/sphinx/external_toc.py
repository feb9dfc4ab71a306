"""The navigation file of sphinx-external-toc, whose entries name pages from the site's root."""

import contextlib

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.parsing.yaml.loader import Items, Table, load_yaml
from sphinx_dynamo.workspace.tree import Tree


def toc_file(tree: Tree, conf: Conf, root: str) -> str | None:
    """Where the site has one. It may be the `.in` template from which a build makes it."""
    if not (conf.has_extension("sphinx_external_toc") or "external_toc_path" in conf.names):
        return None
    file = paths.join(root, conf.get("external_toc_path", str, "_toc.yml"))
    return file + ".in" if tree.is_listed(file + ".in") else file


def toc_links(tree: Tree, file: str) -> list[Link]:
    nodes, links = [], []
    with contextlib.suppress(InputError):  # that extension reports it
        nodes.append(load_yaml(tree, file, []))
    for node in nodes:
        if isinstance(node, Table):
            if entry := node.text("root") or node.text("file"):
                links.append(Link(LinkKind.TOCTREE, str(entry), *entry.content_place[1:]))
            nodes += node.values()
        elif isinstance(node, Items):
            nodes += node
    return links
