"""Invented data: the registry that `registry.yaml` reads."""

from dataclasses import dataclass


@dataclass
class ModelSpec:
    context: int
    adapters: bool = False
    inputs: tuple[str, ...] = ("text",)


MODELS = {
    "larch-8b": ModelSpec(context=8192, adapters=True),
    "maple-70b": ModelSpec(context=128 * 1024, adapters=True, inputs=("text", "image")),
    "rowan-1b": ModelSpec(context=512),
}
