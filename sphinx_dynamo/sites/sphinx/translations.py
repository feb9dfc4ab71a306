"""The gettext catalogs that hold the translations of a Sphinx site's pages."""

from sphinx_dynamo.model import paths
from sphinx_dynamo.sites.pages import pages_of
from sphinx_dynamo.sites.sphinx.sources import SphinxSources


def catalog_moves(site: SphinxSources, old: str, new: str) -> list[tuple[str, str]]:
    """The moves that keep a moved page or folder translated, where no other page shares them."""
    tree, pages = site.project.tree, pages_of(site).urls
    compact = site.conf.get("gettext_compact", (bool, str), True)
    if isinstance(compact, str) or not paths.is_under(new, site.root):
        return []

    def domain(path: str) -> str:
        return site.docname(path).partition("/")[0] if compact else site.docname(path)

    folders = site.conf.strings("locale_dirs") or ("locales",)
    files = [f for folder in folders for f in tree.files_under(paths.join(site.root, folder))]
    moved = {page for page in pages if paths.is_under(page, old)} if files else set()
    staying = {domain(page) for page in pages if page not in moved} if moved else set()
    renamed: dict[str, set[str]] = {}
    for page in moved:
        renamed.setdefault(domain(page), set()).add(domain(new + page.removeprefix(old)))
    moves = []
    for file in files:
        language, _, name = file.partition("/LC_MESSAGES/")
        before = paths.without_suffix(name)
        if before not in staying and len(after := renamed.get(before, ())) == 1:
            target = f"{language}/LC_MESSAGES/{min(after)}{paths.suffix(name)}"
            if not tree.kind(target):
                moves.append((file, target))
    return moves
