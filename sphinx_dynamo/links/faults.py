"""The findings for missing labels, local paths, unpublished files and broken link markup."""

import contextlib
import re

from sphinx_dynamo.links.former_targets import former_labels
from sphinx_dynamo.links.outcome import (
    FILE,
    LEFT_TO_SPHINX,
    NAME,
    NOWHERE,
    Outcome,
    fault,
)
from sphinx_dynamo.model.addresses import Address, Route
from sphinx_dynamo.model.document import Link, LinkKind
from sphinx_dynamo.model.finding import WARNING, Doubt, Edit, Finding, InputError, Place
from sphinx_dynamo.model.site_index import Origin, SiteIndex, label_key
from sphinx_dynamo.model.spelling import nearest
from sphinx_dynamo.model.unknown import Unknown
from sphinx_dynamo.project import Project
from sphinx_dynamo.workspace.cache import query
from sphinx_dynamo.workspace.tree import Tree

_MANY = 8
_LOCAL_PATH = re.compile(
    r"(?i:file:/++[^/]|file:[a-z]:|[a-z]:[\\/])|~/|\\\\\w|/(?:home|Users)/[^/]+/|/(?:root|tmp)/"
)


def unresolved_name(site: SiteIndex, link: Link, name: str, origin: Origin) -> Outcome | None:
    """The outcome for a name that is no page or label, if the generator may still resolve it."""
    if site.syntax.is_built_in(link, name):
        return LEFT_TO_SPHINX
    unknown = site.unknown.name(link, name, origin)
    return Outcome(NAME, unknown=unknown) if unknown else None


def unless(unknown: Unknown, outcome: Outcome) -> Outcome:
    """The outcome with its finding as a warning, which says why the link may work after all."""
    if not (finding := outcome.finding):
        return outcome
    message = f"{finding.message} ({unknown.reason})"
    return outcome._replace(finding=finding._replace(message=message, level=WARNING))


def is_tooltip(tree: Tree, link: Link, origin: Origin) -> bool:
    """Whether All Contributors wrote a link, to nowhere, only to give an emoji a title."""
    return link.target in _tooltips(tree, origin.file)


@query
def _tooltips(tree: Tree, file: str) -> set[str]:
    with contextlib.suppress(InputError):
        table = tree.read_text(file).partition("ALL-CONTRIBUTORS-LIST:START")[2]
        return set(re.findall(r'href="(#[^"]*)" title=', table))
    return set()


def local_path(project: Project, link: Link, address: Address, origin: Origin) -> Outcome | None:
    if not _LOCAL_PATH.match(link.target):
        return None
    segments = re.split(r"[\\/]+", link.target[: len(address.written_path)])[-50:]
    tails = ("/".join(segments[start:]) for start in range(1, len(segments)))
    meant = next((tail for tail in tails if tail and project.tree.is_listed(tail)), None)
    fix = meant and Route.from_file(origin.file).spell(meant, address)
    message = f"{link.target} is a path on one computer, which readers cannot open"
    return Outcome(NOWHERE, finding=fault("link-local-path", link, origin, message, fix))


def no_label(
    project: Project, link: Link, name: str, origin: Origin, site: SiteIndex, advice: str
) -> Outcome:
    """The outcome for a name that is no label of the site."""
    unresolved = unresolved_name(site, link, name, origin)
    if unresolved and not (unresolved.unknown and site.unknown.placeholders):
        return unresolved  # it is built in, or the running build has resolved it
    message = f"no page has the label {name}"
    if site.label(bare := name.lstrip("_")):
        message += f"; the underscore of `.. _{bare}:` is not part of its name"
        return Outcome(NOWHERE, finding=fault("link-missing", link, origin, message, bare, True))
    was_there = label_key(name) in former_labels(project.disk, site.root)
    if unresolved and label_key(name) in site.labels_outside_pages():
        return unresolved
    if unresolved and not was_there:
        return _likely_local(link, name, origin, site) or unresolved
    near = nearest(name, site.labels)
    if was_there:
        message += " any more"
    message += f"; did you mean {near}?" if near else advice
    finding = fault("link-missing", link, origin, message, near)
    if unresolved and unresolved.unknown and link.kind != LinkKind.REF:
        return unless(unresolved.unknown, Outcome(NOWHERE, finding=finding))  # say, an object
    code = unresolved and site.unknown.code and site.unknown.code()
    if code and label_key(name) not in former_labels(project.disk, site.root, True):
        reason = f"it went long ago, and {code}, so a build may make it"
        doubt = Doubt(site.root or ".", reason, _MANY, noun="label", where="in")
        return unless(Unknown(reason), Outcome(NOWHERE, finding=finding._replace(doubt=doubt)))
    return Outcome(NOWHERE, finding=finding)


def _likely_local(link: Link, name: str, origin: Origin, site: SiteIndex) -> Outcome | None:
    """A warning for a name that another project could have, but that echoes one of this site."""
    words, message = re.findall(r"[^\W_]+", name.lower()), f"no page has the label {name}"
    start, colon, _ = name.lower().rstrip(":").partition(":")
    if colon and "/" not in start and not any(own.startswith(start + colon) for own in site.labels):
        return None
    variants, titled = (sign.join(words) for sign in "-_."), site.headings.get("-".join(words), ())
    near = next(filter(site.label, variants), None)
    if near := near or (nearest(name, site.labels, cutoff=88) if len(words) > 1 else None):
        message += f"; did you mean {near}?"
    elif link.kind != LinkKind.REF and "-" not in name:
        return None  # an object often has the name of its heading or page
    elif origin.page in titled or (titled and len(words) > 2):
        page = "this page" if origin.page in titled else next(iter(titled))
        message += f"; {page} has such a heading, which needs a label"
    elif pages := [page for page, url in site.pages.items() if f"/{url}".endswith(f"/{name}")]:
        message += f"; {pages[0]} has that name, but is a page"
    else:
        return None
    finding = fault("link-missing", link, origin, message, near)
    return Outcome(NOWHERE, finding=finding._replace(level=WARNING))


def unpublished(
    project: Project, link: Link, address: Address, origin: Origin, path: str, page_url: str | None
) -> Outcome:
    hosting, fix = project.hosting, None
    if page_url:
        fix = page_url + address.tail
        message = f"Fern publishes {link.target} as written here, so it does not lead to {path}"
    else:
        message = f"{path} is not a page of the site, so this link is dead once published"
        if hosting and project.tree.is_listed(path):
            is_folder = path in project.tree.folders
            fix = hosting.file_url(path, folder=is_folder) + address.tail
    return Outcome(FILE, path, finding=fault("link-unpublished", link, origin, message, fix, True))


def mistake(link: Link, origin: Origin, meant: Outcome) -> Finding:
    """The finding for broken markup. `meant` is where the link would lead if it were right."""
    assert link.mistake
    line, column, right, is_certain, problem = link.mistake
    place, is_whole = Place(origin.file, line, column), link.text != link.target
    message = f"{' '.join(link.text.split())} {problem}"
    finding = place.finding("link-syntax", message, link.target or link.text)
    finding = finding._replace(end=place.after(link.text))
    if right is None:
        return finding
    if meant.finding and meant.finding.edits:
        mended = meant.finding.edits[0].new
        right = (
            mended.join(right.rsplit(link.target, 1)) if is_whole else mended.replace(" ", "%20")
        )
    elif meant.finding and not is_whole:
        return finding._replace(fix=right)  # the link would show, and lead nowhere
    edits = (Edit(*place, link.text, right),)
    if is_certain:
        return finding._replace(fix=right, edits=edits)
    return finding._replace(fix=right, unsafe_edits=edits)
