"""Says what a recipe's manifest has where the recipe makes a claim."""

from sphinx_dynamo.catalog.assets.facts import unique
from sphinx_dynamo.catalog.checks.claims import deployments
from sphinx_dynamo.catalog.checks.drift import Agrees, Differs, Undecided, evidence
from sphinx_dynamo.model.finding import Place
from sphinx_dynamo.project import Project


def describe_claims(project: Project, place: Place) -> str:
    """A paragraph for each target that makes the claim nearest to a place on its line."""
    on_line = [
        (deployment, claim)
        for deployment in deployments(project)
        if deployment.entry.path == place.path
        for claim in deployment.claims
        if claim.value.place[:2] == place[:2]
    ]
    ends = [claim.value.place.column + len(claim.value.text) for _, claim in on_line]
    chosen = min((end for end in ends if end >= place.column), default=max(ends, default=0))
    paragraphs = []
    for (deployment, claim), end in zip(on_line, ends, strict=True):
        if end != chosen:
            continue
        asset = deployment.written.text if deployment.written else "its asset"
        match claim.verdict:
            case Agrees():
                verdict = "agrees"
            case Differs():
                verdict = "differs"
            case Undecided(reason):
                verdict = f"is not checked: {asset} {deployment.asset.unread or reason}"
        facts = unique(evidence(claim.field, deployment.asset))
        lines = [f"{fact.path}:{fact.line}: {fact.text}" for fact in facts]
        paragraphs.append("\n".join([f"{deployment.name}: {claim.field} {verdict}", *lines]))
    return "\n\n".join(paragraphs)
