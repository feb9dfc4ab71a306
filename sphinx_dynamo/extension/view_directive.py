"""What every directive and role that shows a view shares: its `Use` and its assets."""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.osutil import copyfile

from sphinx_dynamo.extension.state import current_record, project_of, records, site_root
from sphinx_dynamo.extension.translation import IS_VIEW
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.extension.view_nodes import NodePrinter
lazy from sphinx_dynamo.views.blocks import Block, Inline

_LONGEST_PARAGRAPH = 200


class _AnyOptions(dict[str, Callable[[str], Any]]):
    """Lets every option through: the checks judge them, alike in a build and in `check`."""

    def __bool__(self) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[[str], Any]:
        return lambda value: (value or "").strip()


class ViewDirective(SphinxDirective):
    """Subclasses set `use_name` and write `run`, which starts with `record_use`."""

    use_name: ClassVar[str]
    optional_arguments = 1  # so that a missing argument becomes a finding too
    final_argument_whitespace = True
    option_spec = _AnyOptions()

    def record_use(self) -> Use:
        argument = self.arguments[0].strip() if self.arguments else ""
        return _record(self, self.use_name, argument, self.options, self.name)

    @property
    def printer(self) -> NodePrinter:
        in_section = isinstance(self.state_machine.node, (nodes.section, nodes.document))
        return _printer(self.state.document, allows_sections=in_section)

    def show(self, blocks: Iterable[Block]) -> list[nodes.Node]:
        return _as_data(self, self.printer.blocks(blocks))


class ViewRole(SphinxRole):
    """Subclasses set `use_name`, such as `role:support`, and write `run`."""

    use_name: ClassVar[str]

    def record_use(self, argument: str) -> Use:
        return _record(self, self.use_name, argument, {}, self.name)

    def show(self, content: Inline) -> list[nodes.Node]:
        children = _printer(self.inliner.document).inline(content)
        return _as_data(self, [nodes.inline("", "", *children)])


def _printer(document: nodes.document, allows_sections: bool = False) -> NodePrinter:
    """Imported on first use, so that a build that reads no view does not load them."""
    import sphinx_dynamo.extension.matrix.grid_nodes  # noqa: F401  (it registers its printers)

    return NodePrinter(document, allows_sections)


def _as_data(markup: SphinxDirective | SphinxRole, shown: list[nodes.Node]) -> list[nodes.Node]:
    for node in shown:
        markup.set_source_info(node)
        if isinstance(node, nodes.Element):
            node["support_smartquotes"] = False  # or `--flag` would get a dash
            node[IS_VIEW] = True
    return shown


def _record(
    markup: SphinxDirective | SphinxRole,
    use_name: str,
    argument: str,
    options: Mapping[str, str],
    written_name: str,
) -> Use:
    env = markup.env
    tree = project_of(env).disk
    page = tree.path_of(env.doc2path(env.docname))
    source, line = markup.get_source_info()
    path = tree.path_of(source) if source else page
    if tree.kind(path) != "file":  # a docstring, or text that another extension made
        path, line = page, 1
    path = tree.real(path)
    line, column = _argument_position(env, path, line or 1, written_name, argument)
    use = Use(use_name, argument, frozendict(options), path, line, column, page, site_root(env))
    current_record(env).uses.append(use)
    return use


def _argument_position(
    env: BuildEnvironment, path: str, line: int, name: str, argument: str
) -> tuple[int, int]:
    """Docutils knows no columns, and for a role only the line where its paragraph starts."""
    try:
        lines = _lines(project_of(env).tree, path)
    except InputError:
        return line, 1
    for number, text in enumerate(lines[line - 1 : line + _LONGEST_PARAGRAPH], line):
        start = text.find(name)
        if start >= 0 and (column := text.find(argument, start + len(name))) >= 0:
            return number, (column if argument else start) + 1
    return line, 1


@query
def _lines(tree: Tree, path: str) -> list[str]:
    return tree.read_text(path).split("\n")


def add_assets(app: Sphinx, use_names: Collection[str], *files: Path) -> None:
    """Load these `.css` and `.js` files on the HTML pages that hold one of the named uses."""

    def is_used(pages: Iterable[str]) -> bool:
        known = records(app.env)
        return any(use.name in use_names for p in pages if p in known for use in known[p].uses)

    def copy(app: Sphinx, builder: Builder) -> None:
        if builder.format == "html" and is_used(records(app.env)):
            (app.outdir / "_static").mkdir(parents=True, exist_ok=True)
            for file in files:
                copyfile(file, app.outdir / "_static" / file.name, force=True)

    def link(app: Sphinx, page: str, *_: Any) -> None:
        whole_site = isinstance(app.builder, SingleFileHTMLBuilder)
        if is_used(records(app.env) if whole_site else [page]):
            for file in files:
                if file.suffix == ".css":
                    app.add_css_file(file.name)
                else:
                    app.add_js_file(file.name, loading_method="defer")

    app.connect("write-started", copy)
    app.connect("html-page-context", link)
