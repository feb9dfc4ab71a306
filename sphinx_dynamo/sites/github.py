"""The repository as GitHub or a host like it shows it: each file rendered where it lies."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
lazy from urllib.parse import unquote

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.addresses import SCHEME
from sphinx_dynamo.model.document import (
    CLICKABLE,
    GITHUB,
    OPAQUE,
    READ_KINDS,
    ROLE_KINDS,
    RST,
    TEMPLATE,
    Document,
    Link,
    LinkKind,
)
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.model.site_index import (
    Adapter,
    Anchors,
    Configuration,
    Content,
    Excerpt,
    LinkSyntax,
    SiteIndex,
    Source,
)
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.parsing.documents import outline
from sphinx_dynamo.parsing.markup.scan import DIALECTS, dialect_of
from sphinx_dynamo.parsing.markup.slugs import Numbering, docutils_id, github_slug, letters_of
from sphinx_dynamo.project import Project, is_fixture
from sphinx_dynamo.sites.includes import read_unpublished, with_firm_references
from sphinx_dynamo.workspace.cache import Cache, query, stored
from sphinx_dynamo.workspace.tree import Tree
lazy from sphinx_dynamo.sites.scripts import script_naming

_OTHER_GENERATORS = (
    "zensical.toml", "properdocs.yml", "book.toml", "_config.yml", "_quarto.yml",
    "myst.yml", "hugo.toml", "hugo.yaml", "mint.json", "docs.json", "_toctree.yml", "docfx.json",
    "retype.yml", "_sidebar.md", "make.jl", ".eleventy.js", "gatsby-config.js", "gatsby-config.ts",
    *(
        f"{name}.config.{end}"
        for name in ("docusaurus", "astro", "next", "nuxt", "rspress", "eleventy")
        for end in ("js", "mjs", "ts")
    ),
)  # fmt: skip
_MKDOCS = re.compile(r"(?:^|/)mkdocs[\w.-]*\.ya?ml$")
_CONTENT_FOLDERS = ("docs", "doc", "content", "src", "blog", "_posts", "pages", "versioned_docs")
GITHUB_FORM = re.compile(r"(?:\.github/|docs/)?(?i:issue|pull_request)_(?i:template)")
_HOST_FORM = re.compile(r"(?i:issue_template|pull_request_template|merge_request_templates)|\{\{")
"""Its links are read from an issue or a new project, not from where the file lies."""
_INSERT = re.compile(r"""\{%|^\{\{|^::: +[\w.]+$|--8<--|^import .* from ['"]""", re.M)
"""What brings text from elsewhere, and perhaps headings, into a page of another generator."""
_TEST_FOLDERS = re.compile(r"(?:^|/)tests?/")


class GitHub(NamedTuple):
    """The adapter for the files that no site publishes, such as READMEs. It has no pages."""

    project: Project

    @property
    def cache(self) -> Cache:
        return self.project.cache

    @query
    def site_index(self) -> SiteIndex:
        return SiteIndex(
            self,
            root="",
            config_file="",
            settings=self.project.settings,
            read=self._read,
            anchors=self._anchors,
            drafts=self._markup_files,
            configuration=self._configuration,
            syntax=_Syntax(),
        )

    def for_cache(self) -> Adapter:
        return self

    def at(self, tree: Tree, root: str | None = None) -> Adapter:
        return GitHub(self.project.at(tree))

    @stored
    def _markup_files(self) -> list[str]:
        """Test data is broken on purpose, but the README of a test suite is for people."""
        project, tree, suffixes = self.project, self.project.tree, tuple(DIALECTS)
        unread_sites = {
            paths.parent(file) for file in tree.named("conf.py", "docs.yml") if is_fixture(file)
        }
        unreadable = {*tree.symlinks, *project.disk.absent}
        return [
            file
            for file in tree.files_under("")
            if file.lower().endswith(suffixes)
            and file not in unreadable
            and not project.is_excluded(file)
            and not (is_fixture(file) and _is_test_data(file, unread_sites))
        ]

    def _read(self, source: Source) -> Content:
        project, file, dialect = self.project, source.file, dialect_of(source.file) or GITHUB
        scanned = project.document(file, dialect)
        has_generator = has_other_generator(project.tree, file)
        is_for_sphinx = _is_written_for_sphinx(file, scanned.links)
        is_foreign = has_generator or is_for_sphinx or _HOST_FORM.search(file)
        content = read_unpublished(project, source, dialect, bool(is_foreign))

        def mark(is_meant: Callable[[Link], object], *, tentative: bool) -> None:
            content.links[:] = [
                (file, link._replace(tentative=tentative) if is_meant(link) else link)
                for _, link in content.links
            ]

        if GITHUB_FORM.match(file):  # a full URL means the same from anywhere
            mark(lambda link: SCHEME.match(link.target), tentative=False)
        elif is_for_sphinx:
            mark(partial(_leads_to_the_host, project), tentative=False)
        if has_generator:
            mark(partial(_means_the_same_anywhere, project, file), tentative=False)
            return content._replace(doubt="another site generator reads this page")
        if paths.name(file).lower() == "readme.rst":
            with_firm_references(project.tree, content)
        if dialect == RST:  # the host reads no other file into this one
            mark(lambda link: link.kind in READ_KINDS, tentative=True)
        if file.endswith(".mdx"):  # there a link without a suffix is the URL of some site
            mark(lambda link: not paths.suffix(link.target), tentative=True)
        return content._replace(doubt=_why_not_shown(project, file, scanned))

    @query
    def _anchors(self, path: str) -> Anchors:
        dialect, hosting = dialect_of(path), self.project.hosting
        if dialect is None or self.project.is_excluded(path):
            return Anchors({}, Unknown(f"{path} is not read as a page"))
        found, numbering = outline(self.project.tree, Excerpt(path, dialect)), Numbering()
        ids = ["readme", *found.ids, *map(str.lower, found.ids)]
        for heading in found.headings:
            ids += [numbering.unique(github_slug(heading.text)), heading.explicit_id]
            if dialect == RST:
                ids.append(docutils_id(heading.text))
        ids += map(docutils_id, found.labels)
        if hosting and hosting.is_gitlab:
            ids += [re.sub("-+", "-", name) for name in ids]
        is_unreadable = dialect == GITHUB and OPAQUE in found.traits
        unknown = Unknown(f"{path} cannot be read") if is_unreadable else None
        return Anchors(
            {name: name for name in ids if name}, unknown, dialect == RST, ignores_case=True
        )

    def _configuration(self) -> Configuration:
        symlinks = self.project.tree.symlinks
        return Configuration(symlinks=[path for path in symlinks if not is_fixture(path)])


class _Syntax(LinkSyntax):
    __slots__ = ()
    unread_kinds = (*ROLE_KINDS, LinkKind.TOCTREE)


def _is_test_data(file: str, unread_sites: set[str]) -> bool:
    is_readme = paths.name(file).lower().startswith("readme.")
    in_site = not unread_sites.isdisjoint(paths.ancestors(file))
    return not is_readme or in_site or is_fixture(_TEST_FOLDERS.sub("/", file))


def _is_written_for_sphinx(file: str, links: list[Link]) -> bool:
    """Such reStructuredText is copied into a site, or belongs to one that was not found."""
    if not file.endswith(".rst") or paths.name(file).lower() == "readme.rst":
        return False
    return any(
        link.kind in (*ROLE_KINDS, LinkKind.TOCTREE)
        or (link.target.startswith("/") and link.kind in (LinkKind.IMAGE, *READ_KINDS))
        for link in links
    )


def _why_not_shown(project: Project, file: str, scanned: Document) -> str:
    """Why a file may be a pattern for other text, whose links work only from somewhere else."""
    if TEMPLATE in scanned.traits:
        return "this file is a template"
    if paths.name(file).lower().startswith("readme.") or GITHUB_FORM.match(file):
        return ""  # the host shows it to whoever opens its folder, or writes an issue
    if re.search(r"(?<![a-z])templates?(?![a-z])", file.lower()):
        return "this file seems to be a template"
    script = "/" in file and paths.name(file).startswith("_") and script_naming(project, file)
    return f"{script} may copy this file elsewhere" if script else ""


def _leads_to_the_host(project: Project, link: Link) -> bool:
    hosting = project.hosting
    return link.kind in CLICKABLE and bool(hosting and hosting.own_prefix(link.target))


def _means_the_same_anywhere(project: Project, file: str, link: Link) -> bool:
    """Whether a link is a fault under any generator: to the repository's host, to a missing
    Markdown file, or to a fragment that nothing on its page resembles."""
    path, _, fragment = link.target.partition("#")
    if _leads_to_the_host(project, link):
        return True
    if link.kind != LinkKind.LINK or SCHEME.match(path) or path.startswith("/"):
        return False
    tree, file = project.tree, paths.join(paths.parent(file), path) if path else file
    if path and not (path.endswith(".md") and tree.kind(file) == "file" and fragment):
        return path.endswith(".md") and not (tree.kind(file) or tree.is_ignored(file))
    try:
        text = tree.read_text(file)
    except InputError:
        return False
    headings = outline(tree, Excerpt(file, dialect_of(file) or GITHUB)).headings
    stated_id = rf"(?:\{{[^}}\n]*#|^\(|\b(?:label|name): *){re.escape(fragment)}\b"
    if _INSERT.search(text) or re.search(stated_id, text, re.M):
        return False
    wanted = {letters_of(unquote(fragment)), letters_of(re.sub(r"[-_]\d+$", "", unquote(fragment)))}
    return all(wanted.isdisjoint(_possible_slugs(heading.text)) for heading in headings)


def _possible_slugs(title: str) -> set[str]:
    """The letters of a heading's id. Some generators drop emoji, accents or a leading number."""
    forms = {title, re.sub(r":[\w-]+:|\{.*\}", "", title)}
    forms |= set(map(letters_of, forms))
    forms = {letters_of(text) for form in forms for text in (form, re.sub(r"[^ -~]", "", form))}
    return forms | {form.lstrip("0123456789") for form in forms}


def has_other_generator(tree: Tree, file: str) -> bool:
    folders = _folders_of_other_generators(tree)
    return bool(folders) and not folders.isdisjoint(paths.ancestors(file))


@stored
def _folders_of_other_generators(tree: Tree) -> set[str]:
    configs = tree.named(*_OTHER_GENERATORS)
    configs = configs + [file for file in tree.files if "mkdocs" in file and _MKDOCS.search(file)]
    configs += [folder for folder in tree.folders if folder.endswith((".vitepress", ".vuepress"))]
    roots = set(map(paths.parent, configs))
    return (roots - {""}) | set(_CONTENT_FOLDERS if "" in roots else ())
