"""Every rule, with its default level. The manual's rule reference is generated from this list."""

from typing import NamedTuple

from sphinx_dynamo.model.finding import ERROR, WARNING


class Rule(NamedTuple):
    level: str
    finds: str


RULES = {
    "link-missing": Rule(ERROR, "No such page, file, label or site URL."),
    "link-moved": Rule(ERROR, "The target, or the linking page, moved."),
    "link-anchor": Rule(ERROR, "No such heading or id."),
    "link-syntax": Rule(ERROR, "Surely meant as a link, but shown as text."),
    "link-local-path": Rule(ERROR, "A path on the author's computer."),
    "link-unpublished": Rule(ERROR, "On Fern, a file link to something that is not a page."),
    "source-lines": Rule(ERROR, "A line range past the end of the file."),
    "source-symbol": Rule(ERROR, "A named symbol that the file does not define."),
    "source-name": Rule(WARNING, "Link text is an identifier that the linked source file lacks."),
    "symlink-dangling": Rule(ERROR, "A symlinked page whose target is gone."),
    "nav-missing": Rule(ERROR, "A navigation entry without a page."),
    "nav-cycle": Rule(ERROR, "A navigation entry or an include that leads back to itself."),
    "nav-orphan": Rule(ERROR, "A page in no navigation and not unlisted. A warning on Fern."),
    "nav-unreachable": Rule(WARNING, "A page that no reader can click their way to."),
    "nav-duplicate": Rule(
        WARNING,
        "A page listed twice in one toctree, or in an orphan's hidden toctree "
        "as well as in the navigation.",
    ),
    "url-collision": Rule(ERROR, "Two pages with one URL."),
    "redirect-missing": Rule(ERROR, "A page once published, now neither served nor redirected."),
    "redirect-dead": Rule(ERROR, "A redirect that leads nowhere."),
    "redirect-loop": Rule(ERROR, "A chain of redirects that never ends."),
    "redirect-shadow": Rule(ERROR, "A redirect that hides a live page."),
    "yaml-invalid": Rule(ERROR, "Bad YAML, or a redirect or navigation file of the wrong shape."),
    "yaml-suspect": Rule(
        WARNING, "Probably not what was meant: text cut by a comment, a near miss of a known name."
    ),
    "catalog-invalid": Rule(ERROR, "A catalog, or a use of one, that breaks the format."),
    "catalog-drift": Rule(ERROR, "The catalog contradicts its manifest."),
    "matrix-invalid": Rule(ERROR, "A matrix, or a use of one, that breaks the format."),
    "generated-stale": Rule(ERROR, "A generated region that differs from its data."),
    "generated-invalid": Rule(ERROR, "A region mark that is unclosed or not understood."),
    "file-unreadable": Rule(ERROR, "A file that is not UTF-8, is too large, or cannot be opened."),
    "setting-invalid": Rule(ERROR, "An unknown setting, or a value of the wrong kind."),
    "baseline-stale": Rule(WARNING, "A baseline entry that is no longer needed."),
}
