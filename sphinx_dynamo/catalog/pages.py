"""Which page shows each entry: its author's, or one that a Sphinx build generates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sphinx_dynamo.catalog.format.discovery import has_catalog
from sphinx_dynamo.catalog.format.entries import Entry, Recipe
from sphinx_dynamo.catalog.format.loading import Catalog, catalog_near
from sphinx_dynamo.catalog.uses import SECTIONS, shows_targets
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.document import Use
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query

_SPHINX_SUFFIXES = (".md", ".rst")
_SITE_FILES = ("docs.yml", "conf.py")


class Page(NamedTuple):
    path: str
    has_targets: bool = False
    """Whether each target has an anchor there."""


class GeneratedPage(NamedTuple):
    directive: str
    entry_id: str
    landing_page: str


class SitePlan(NamedTuple):
    pages: dict[str, Page]
    """By the path of the entry's file."""
    generated: dict[str, GeneratedPage]
    """By document name, in the order of the navigation."""


def page_folder(project: Project, entry: Entry) -> str:
    """The folder that an entry's `page` is relative to: the root of its site."""
    page = entry.text("page")
    folders = _page_folders(project, paths.parent(entry.path))
    found = (f for f in folders if page and project.tree.kind(paths.join(f, page)) == "file")
    return next(found, folders[0])


def stated_page(project: Project, entry: Entry) -> str | None:
    """The repository path that an entry's `page` names, whether or not it exists."""
    page = entry.text("page")
    return paths.join(page_folder(project, entry), page) if page else None


def written_page(project: Project, entry: Entry) -> str | None:
    """The entry's page in the repository: where it says, or else in the usual place."""
    name = f"{project.settings.recipe_pages}/{entry.slug}"
    usual = [
        paths.join(folder, name) for folder in _page_folders(project, paths.parent(entry.path))
    ]
    stated = stated_page(project, entry)
    suffixes = (".mdx", *_SPHINX_SUFFIXES) if isinstance(entry, Recipe) else ()
    unstated = [stem + suffix for stem in usual for suffix in suffixes]
    candidates = [stated] if stated else unstated
    return next((path for path in candidates if project.tree.kind(path) == "file"), None)


def generated_pages(
    project: Project,
    site_root: str,
    recipe_pages: str,
    uses: Sequence[Use],
    authored: Iterable[str] | None = None,
) -> dict[str, str]:
    """Each page that a build generates, with the page that puts it in the navigation."""
    generated = plan_site(project, site_root, recipe_pages, uses, authored).generated
    return {docname: page.landing_page for docname, page in generated.items()}


def plan_site(
    project: Project,
    site_root: str,
    recipe_pages: str,
    uses: Sequence[Use],
    authored: Iterable[str] | None = None,
) -> SitePlan:
    """`authored` are the site's own pages; by default, its Markdown and reStructuredText files."""
    plan = SitePlan({}, {})
    own = sorted(
        (
            use
            for use in uses
            if use.site == site_root and use.name != "mark" and "recipe" in use.name
        ),
        key=lambda use: (use.page, use.line),
    )
    if not own or not has_catalog(project):
        return plan
    if authored is None:
        files = project.tree.files_under(site_root)
        authored = (file for file in files if paths.suffix(file) in _SPHINX_SUFFIXES)
    # Some file systems ignore case, and `dirhtml` gives x.md and x/index.md one URL.
    by_url = {paths.without_suffix(p).removesuffix("/index").casefold(): p for p in authored}
    site_pages = set(by_url.values())

    def occupant(docname: str) -> str | None:
        return by_url.get(paths.join(site_root, docname).removesuffix("/index").casefold())

    def generate(docname: str, page: GeneratedPage) -> str:
        while docname.removesuffix("/index") in plan.generated or occupant(docname):
            docname += "-recipe"
        plan.generated[docname] = page
        return docname

    shown: dict[tuple[str, str], list[Use]] = {}
    for use in own:
        shown.setdefault((use.name, use.argument), []).append(use)
    taken = {use.page for use in own if use.name in SECTIONS}
    catalog = catalog_near(project, site_root)
    landing = next((use.page for use in own if use.name == "recipe-catalog"), None)

    for entry in _published(catalog):
        folder = recipe_pages if isinstance(entry, Recipe) else f"{recipe_pages}/benchmarks"
        docname = paths.join(folder, entry.slug)
        showing, usual = shown.get((entry.kind, entry.id), []), occupant(docname)
        homes = [stated_page(project, entry)]
        homes += [use.page for use in showing if use.page == usual]
        homes += [use.page for use in showing if is_home(use, showing)]
        homes += [] if usual in taken else [usual]
        if page := next((home for home in homes if home in site_pages), None):
            has_targets = any(use.page == page and shows_targets(use) for use in showing)
            plan.pages[entry.path] = Page(page, has_targets)
        elif landing and (isinstance(entry, Recipe) or catalog.related(entry)):
            docname = generate(docname, GeneratedPage(entry.kind, entry.id, landing))
            plan.pages[entry.path] = Page(generated_path(site_root, docname), has_targets=True)
    if landing and any(page.directive == "recipe-benchmark" for page in plan.generated.values()):
        # A sidebar can group pages only below a page.
        index = paths.join(recipe_pages, "benchmarks/index")
        generate(index, GeneratedPage("recipe-catalog", "", landing))
    return plan


def generated_path(site_root: str, docname: str) -> str:
    """The path by which links name a generated page."""
    return paths.join(site_root, docname + ".md")


def _published(catalog: Catalog) -> list[Entry]:
    return [*catalog.recipes.active.values(), *catalog.benchmarks.active.values()]


def is_home(use: Use, showing: list[Use]) -> bool:
    """Whether the page shows all of the entry or several parts, and does not just quote one."""
    if "target" in use.options:
        return False
    sections = use.options.get("sections", "picker")
    return "picker" in sections or sum(other.page == use.page for other in showing) > 1


@query
def _page_folders(project: Project, folder: str) -> list[str]:
    """The sites above a catalog, the repository's other sites, then the other folders above."""
    above = list(paths.ancestors(folder))
    sites = project.settings.sites or [*map(paths.parent, project.discover(*_SITE_FILES))]
    folders = [*(f for f in above if f in sites), *sites, *reversed(above)]
    return list(dict.fromkeys(folders)) or [""]
