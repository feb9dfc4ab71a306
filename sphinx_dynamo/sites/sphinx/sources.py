"""Which files are the pages of a Sphinx site, and which lines of a file an include takes."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import MYST, NOTEBOOK, RST
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.conf import Conf
from sphinx_dynamo.sites.site import Site, is_for_contributors
from sphinx_dynamo.workspace.tree import Tree

MARKDOWN_EXTENSIONS = ("myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude")
_NOTEBOOK_FORMATS = ("nb_custom_formats", "nbsphinx_custom_formats")
SUFFIX_SETTINGS = ("source_suffix", *_NOTEBOOK_FORMATS)
PAGE_SETTINGS = ("exclude_patterns", "include_patterns", *SUFFIX_SETTINGS)
_SOURCE_FOLDERS = ("source", "src", "content", "pages", "docs", "doc", "rst")
_POSSIBLE_ENTRY = re.compile(r"^(?:[^<\n]*+<|[ \t~]*+)([\w./-]++)>?[ \t\r]*$", re.M)
"""A line that a directive such as `toctree` or `autosummary` could take for a page."""
_NEVER_PAGES = ("**/_sources", ".#*", "**/.#*", "*.lproj/**", "**/.ipynb_checkpoints")


def entry_words(texts: Iterable[str]) -> set[str]:
    entries = {entry for text in texts for entry in _POSSIBLE_ENTRY.findall(text)}
    return {word for entry in entries for word in re.split("[./]", entry)}


def source_dialects(conf: Conf) -> dict[str, str | None]:
    """Each source suffix with its dialect, or with None if only a build can read it."""
    stated = conf.get("source_suffix", (str, list, tuple, dict), ".rst")
    parsers = stated if isinstance(stated, dict) else dict.fromkeys(_as_list(stated))
    parsers = {suffix: parser for suffix, parser in parsers.items() if isinstance(suffix, str)}
    if conf.has_extension("sphinx_dynamo", *MARKDOWN_EXTENSIONS) or not conf.knows("extensions"):
        parsers.setdefault(".md", None)
    if conf.has_extension("myst_nb", "nbsphinx"):
        parsers.setdefault(".ipynb", None)
        for setting in _NOTEBOOK_FORMATS:
            parsers |= dict.fromkeys(map(str, conf.get(setting, dict, {})), "notebook")
    return {suffix: _dialect(suffix, parser) for suffix, parser in parsers.items()}


def _as_list(value: str | list[str] | tuple[str, ...]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _dialect(suffix: str, parser: object) -> str | None:
    if suffix in (".md", ".Rmd") or parser == "markdown":
        return MYST
    if suffix == ".ipynb":
        return NOTEBOOK
    return RST if parser in (None, "restructuredtext") else None


def root_doc(conf: Conf) -> str:
    name: str = conf.get("root_doc", str, conf.get("master_doc", str, "index"))
    return name


def with_implied_markdown(tree: Tree, conf: Conf) -> Conf:
    """A company's own extension often loads MyST, and only the site's files show that."""
    listed, home = conf.strings("extensions"), paths.parent(conf.path)
    if ".md" in source_dialects(conf) or all(name.startswith("sphinx.") for name in listed):
        return conf
    root, entries = paths.join(home, root_doc(conf) + ".rst"), []
    with contextlib.suppress(InputError):
        entries += _POSSIBLE_ENTRY.findall(tree.read_text(root) if tree.kind(root) else "")
    is_markdown_root = tree.kind(paths.without_suffix(root) + ".md") and not tree.kind(root)
    names = {paths.name(file) for file in tree.files_under(home)}  # wherever a move has put them
    stems = (paths.name(entry).removesuffix(".md") for entry in entries)
    if is_markdown_root or any(
        stem + ".md" in names and stem + ".rst" not in names for stem in stems
    ):
        return conf._replace(values={**conf.values, "extensions": [*listed, "myst_parser"]})
    return conf


def source_folders(tree: Tree, conf: Conf) -> list[str]:
    """With `sphinx-build -c`, the sources lie apart from `conf.py`, which may then serve several
    sites, such as one for each language. The root pages show where."""
    home, name = paths.parent(conf.path), root_doc(conf)
    suffixes = tuple(source_dialects(conf))

    def has_root_page(folder: str) -> bool:
        return any(tree.kind(paths.join(folder, name + suffix)) for suffix in suffixes)

    if has_root_page(home) or not conf.knows("root_doc", "master_doc"):
        return [home]
    usual = [paths.join(home, folder) for folder in _SOURCE_FOLDERS]
    if found := next(filter(has_root_page, usual), None):
        return [found]
    if "/" in name and has_root_page(paths.parent(home)):
        return [paths.parent(home)]
    sources = [
        file for file in source_files(tree, home, conf, suffixes) if not is_for_contributors(file)
    ]
    holders = set(map(paths.parent, sources))
    outermost = [folder for folder in holders if holders.isdisjoint(paths.ancestors(folder))]
    roots = sorted(filter(has_root_page, outermost))
    return [root for root in roots if not tree.kind(f"{root}/conf.py")] if roots else [home]


def own_folder(site: Site, conf: Conf) -> str:
    """Where a site keeps what is its alone: beside `conf.py`, unless other sites share that."""
    home = paths.parent(conf.path)
    if site.root == home:
        return home
    folders = site.once("source-folders", lambda: source_folders(site.tree, conf))
    return site.root if len(folders) > 1 else home


def source_files(tree: Tree, root: str, conf: Conf, suffixes: tuple[str, ...]) -> Iterator[str]:
    """The pages that Sphinx would find, git-ignored ones aside, with dangling symlinks."""
    folders = ("templates_path", "html_static_path", "html_extra_path")
    excluded = conf.strings("exclude_patterns") + _NEVER_PAGES
    excluded += tuple(paths.join("", folder) for name in folders for folder in conf.strings(name))
    is_partial = "include_patterns" in conf.unknown
    stated = () if is_partial else conf.strings("include_patterns")
    included = paths.glob_pattern(stated or ("**",), False)
    for path in _files_through_symlinks(tree, root, (tree.real(root),)):
        if path.endswith(suffixes):
            name = paths.relative(path, root)
            if included.fullmatch(name) and not paths.matches(name, excluded):
                yield path


def _files_through_symlinks(tree: Tree, folder: str, entered: tuple[str, ...]) -> Iterator[str]:
    real = entered[-1]
    files = tree.files_under(real)
    inside = [m for m in sorted(tree.submodules) if paths.is_under(m, real)]
    for submodule in inside or [real] * tree.in_submodule(real):
        files = files + tree.files_on_disk(submodule)
    for file in files:
        path = file if real == folder else paths.join(folder, paths.relative(file, real))
        if file not in tree.symlinks or tree.kind(file) != "folder":
            yield path
        elif not any(paths.is_under(above, tree.real(file)) for above in entered):
            yield from _files_through_symlinks(tree, path, (*entered, tree.real(file)))


def included_lines(text: str, options: Mapping[str, str]) -> tuple[int, int]:
    """The first and last line that an include with these options takes."""
    lines = text.split("\n")
    numbers = [options.get(name, "") for name in ("start-line", "end-line")]
    limits = slice(*(int(n) if n.removeprefix("-").isdecimal() else None for n in numbers))
    start, stop, _ = limits.indices(len(lines) - (lines[-1] == ""))
    first, part = start + 1, "\n".join(lines[start:stop])
    if (marker := options.get("start-after")) and marker in part:
        before, _, part = part.partition(marker)
        first += before.count("\n")
        rest_of_line, _, below = part.partition("\n")
        if not rest_of_line.strip():
            first, part = first + 1, below
    if (marker := options.get("end-before")) and marker in part:
        part = part.partition(marker)[0]
    return first, first + part.rstrip("\r\n").count("\n")
