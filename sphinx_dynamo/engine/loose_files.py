"""Which files outside the sites are read as their host renders them."""

import re

from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import READ_KINDS, ROLE_KINDS, Link, LinkKind
from sphinx_dynamo.parsing.markup.scan import DIALECTS
from sphinx_dynamo.project import Project, is_fixture

_OTHER_GENERATORS = (
    "zensical.toml", "book.toml", "_config.yml", "_quarto.yml",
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
_SHOWN_ELSEWHERE = re.compile(
    r"(?i:issue_template|pull_request_template|merge_request_templates)|\{\{"
)
_TEST_FOLDERS = re.compile(r"(?:^|/)tests?/")


def loose_files(project: Project) -> list[str]:
    """Test data is broken on purpose, but the README of a test suite is for people."""
    tree, suffixes = project.tree, tuple(DIALECTS)
    unread_sites = {
        paths.parent(file) for file in tree.named("conf.py", "docs.yml") if is_fixture(file)
    }
    return [
        file
        for file in tree.files_under("")
        if file.lower().endswith(suffixes)
        and file not in tree.symlinks
        and file not in tree.absent
        and not project.is_excluded(file)
        and not (is_fixture(file) and _is_test_data(file, unread_sites))
    ]


def _is_test_data(file: str, unread_sites: set[str]) -> bool:
    is_readme = paths.name(file).lower().startswith("readme.")
    in_site = not unread_sites.isdisjoint(paths.ancestors(file))
    return not is_readme or in_site or is_fixture(_TEST_FOLDERS.sub("/", file))


def is_written_for_sphinx(file: str, links: list[Link]) -> bool:
    """Such reStructuredText is copied into a site, or belongs to one that was not found."""
    if not file.endswith(".rst") or paths.name(file).lower() == "readme.rst":
        return False
    return any(
        link.kind in (*ROLE_KINDS, LinkKind.TOCTREE)
        or (link.target.startswith("/") and link.kind in (LinkKind.IMAGE, *READ_KINDS))
        for link in links
    )


def is_rendered_by_others(project: Project, file: str) -> bool:
    """Whether another generator, or a form on the host, shows a file by rules unknown here."""

    def their_folders() -> set[str]:
        configs = project.tree.named(*_OTHER_GENERATORS)
        configs += [f for f in project.tree.files if "mkdocs" in f and _MKDOCS.search(f)]
        roots = set(map(paths.parent, configs))
        hidden = (".vitepress", ".vuepress")
        roots |= {
            paths.parent(folder) for folder in project.tree.folders if folder.endswith(hidden)
        }
        return (roots - {""}) | set(_CONTENT_FOLDERS if "" in roots else ())

    folders = project.cache.once("other-generators", their_folders)
    return bool(_SHOWN_ELSEWHERE.search(file)) or (
        bool(folders) and not folders.isdisjoint(paths.ancestors(file))
    )
