"""The commands that prepare, deploy, try, measure and remove a target, in that order."""

from sphinx_dynamo.catalog.commands.instructions import arm_instructions, target_instructions
from sphinx_dynamo.catalog.commands.steps import Instructions, Placeholder, Requirement, Step

__all__ = [
    "Instructions",
    "Placeholder",
    "Requirement",
    "Step",
    "arm_instructions",
    "target_instructions",
]
