"""Links that still work after their page moved, but now lead to another file of the same name."""

from sphinx_dynamo.links.outcome import NOWHERE, Outcome, fault
from sphinx_dynamo.model.document import Link
from sphinx_dynamo.model.site_index import Origin
from sphinx_dynamo.project import Project


def check_after_page_move(
    project: Project, link: Link, origin: Origin, outcome: Outcome
) -> Outcome:
    """The outcome, or a fault if the link led elsewhere before its page moved.

    Only while the move is not committed and the page not edited: after that, its author may well
    mean the new neighbour.
    """
    route, address = outcome.route, outcome.address
    old = route and route.beside and project.history.unedited_source(route.beside)
    if not (old and route and address):
        return outcome
    for path in route.after(old).candidates(address.path):
        move = project.history.trace(path, 0)
        meant = move.path if move else path
        if meant == outcome.named:
            break
        if project.tree.kind(meant):
            message = (
                f"{link.target} led to {meant} before {old} moved here, not to {outcome.named}"
            )
            finding = fault("link-moved", link, origin, message, route.spell(meant, address), True)
            return Outcome(NOWHERE, meant, finding=finding)
    return outcome
