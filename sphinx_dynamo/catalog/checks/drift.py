"""Holds what the catalog claims to what a manifest does. The unknown is never a mismatch."""

import re
from collections.abc import Iterator, Sequence

from sphinx_dynamo.catalog.assets.launch import Fact
from sphinx_dynamo.catalog.assets.manifest import Manifest
from sphinx_dynamo.catalog.format.entries import HUB_ID, Benchmark, Fields, Target, Value
from sphinx_dynamo.catalog.format.vocabulary import ENGINES, KV_ROUTING, Vocabulary, is_gpu_name
from sphinx_dynamo.model.finding import Finding

_IMAGE = re.compile(r"[\w.:-]+(?:/[\w.-]+)*(?::[\w.-]+)?(?:@sha256:\w+)?")
_PLACEHOLDER_TAG = re.compile(r"(?:^|[:/])(?:my|your)-")


def drift(target: Target, manifest: Manifest, vocabulary: Vocabulary) -> Iterator[Finding]:
    asset = target.text("deploy.asset")

    def differs(field: str, claim: Value, found: Fact, says: str, fix: str = "") -> Finding:
        return _differs(f"target {target.id}: {field}", claim, asset, found, says, fix)

    yield from _unreadable(f"target {target.id}", target.values("deploy.asset"), manifest)
    counts = () if target.gpu_count is None else (target.gpu_count,)
    for mismatch in _hardware_mismatches(target, counts, manifest, vocabulary):
        yield differs(*mismatch)

    if (claim := target.hf_id) and (model := _other_model(claim.text, manifest)):
        if target.value("hf_id"):
            yield differs("hf_id", claim, model, f"serves {model.text}", model.text)
        else:
            advice = "; a target may state its own hf_id" * (len(target.recipe.targets) > 1)
            yield differs("model.hf_id", claim, model, f"serves {model.text}{advice}")

    claim = target.value("topology")
    for actual in manifest.topology:
        if claim and {claim.text, actual.text} == {"aggregated", "disaggregated"}:
            prefill = "no" if actual.text == "aggregated" else "a"
            says = f"is {actual.text}: it has {prefill} prefill worker"
            yield differs("topology", claim, actual, says, actual.text)

    if (claim := target.value("runtime.framework")) and _are_known(manifest.engines):
        claimed, engine = vocabulary.keys("engine", claim.text), manifest.engines[0]
        running = {key for e in manifest.engines for key in vocabulary.keys("engine", e.text)}
        if claimed | running <= set(ENGINES) and claimed.isdisjoint(running):
            yield differs("runtime.framework", claim, engine, f"runs {engine.text}", engine.text)

    if _are_known(manifest.routers) and all(mode.text.lower() != "kv" for mode in manifest.routers):
        mode = manifest.routers[0]
        says = f"sets the router mode {mode.text}" if mode.text else "sets no router mode"
        for claim in target.values("techniques"):
            if KV_ROUTING in vocabulary.keys("technique", claim.text):
                yield differs("techniques", claim, mode, f"{says}; KV routing needs kv")

    if (claim := target.value("runtime.image")) and (image := _other_image(claim.text, manifest)):
        yield differs("runtime.image", claim, image, f"runs {image.text}", image.text)


def arm_drift(
    benchmark: Benchmark, arm: Fields, manifest: Manifest, vocabulary: Vocabulary
) -> Iterator[Finding]:
    """Only the hardware holds for every arm: the rest is what they may differ in."""
    yield from _unreadable(f"arm {arm.text('name')}", arm.values("deploy"), manifest)
    mismatches = _hardware_mismatches(benchmark, benchmark.gpu_counts, manifest, vocabulary)
    for field, claim, found, says, _ in mismatches:  # one arm's count is no fix for all
        yield _differs(f"arm {arm.text('name')}: {field}", claim, arm.text("deploy"), found, says)


def _unreadable(subject: str, assets: list[Value], manifest: Manifest) -> Iterator[Finding]:
    for fault in manifest.faults:
        for asset in assets:
            message = f"{subject} is not checked: {asset.text}:{fault.line} has {fault.text}"
            yield asset.finding(message, "yaml-suspect")


def _hardware_mismatches(
    claims: Fields, counts: Sequence[int], manifest: Manifest, vocabulary: Vocabulary
) -> Iterator[tuple[str, Value, Fact, str, str]]:
    """The field, its claim, the fact against it, what that says, and the fix."""
    claim = claims.value("hardware.count")
    for total in manifest.gpus:
        if claim and counts and int(total.text) not in counts:
            says = f"needs {total.text} ({manifest.gpu_sum})"
            yield "hardware.count", claim, total, says, total.text
    if (claim := claims.value("hardware.gpu")) and (
        product := _other_gpu(claim.text, manifest, vocabulary)
    ):
        yield "hardware.gpu", claim, product, f"selects {product.text}", ""


def _differs(
    subject: str, claim: Value, asset: str, found: Fact, says: str, fix: str = ""
) -> Finding:
    verb = "lists" if subject.endswith("techniques") else "is"
    message = f"{subject} {verb} {claim.text}, but {asset}:{found.line} {says}"
    return claim.finding(message, "catalog-drift", fix)


def is_literal_image(image: str) -> bool:
    return bool(_IMAGE.fullmatch(image)) and not _PLACEHOLDER_TAG.search(image)


def _are_known(facts: Sequence[Fact]) -> bool:
    return bool(facts) and all(fact.is_known for fact in facts)


def _other_gpu(claim: str, manifest: Manifest, vocabulary: Vocabulary) -> Fact | None:
    claimed = vocabulary.keys("gpu", claim)
    for product in manifest.products:
        selected = vocabulary.keys("gpu", product.text)
        are_products = product.is_known and all(map(is_gpu_name, claimed | selected))
        if are_products and claimed.isdisjoint(selected):
            return product
    return None


def _other_model(claim: str, manifest: Manifest) -> Fact | None:
    models = manifest.loaded + manifest.served
    if not HUB_ID.fullmatch(claim) or not _are_known(models):
        return None
    claim = claim.casefold()
    name = claim.partition("/")[2]
    if any(model.text.casefold() == claim for model in models):
        return None
    on_hub = [model for model in manifest.loaded if HUB_ID.fullmatch(model.text)]
    on_disk = [model.text.casefold() for model in manifest.loaded if model not in on_hub]
    if any(name in re.split("/|--", path) for path in on_disk):
        return None
    if not on_disk:
        return on_hub[0]
    # A folder can hold any checkpoint. The served name tells which, unless it is its family's.
    served = [model for model in manifest.served if HUB_ID.fullmatch(model.text)]
    if any(name.startswith(model.text.casefold().partition("/")[2] + "-") for model in served):
        return None
    return served[0] if served else None


def _other_image(claim: str, manifest: Manifest) -> Fact | None:
    images = [claim, *(image.text for image in manifest.images)]
    if len(images) == 1 or not all(map(is_literal_image, images)) or not re.search("[/:]", claim):
        return None
    return None if any(_may_be_same(claim, image) for image in images[1:]) else manifest.images[0]


def _may_be_same(first: str, second: str) -> bool:
    """A reference may leave out the registry, the tag or the digest that the other gives."""
    (name, *pins), (other, *other_pins) = _image_parts(first), _image_parts(second)
    is_same_name = f"/{name}".endswith(f"/{other}") or f"/{other}".endswith(f"/{name}")
    return is_same_name and all(
        a == b or not a or not b for a, b in zip(pins, other_pins, strict=True)
    )


def _image_parts(image: str) -> tuple[str, str, str]:
    named, _, digest = image.partition("@")
    folder, slash, last = named.rpartition("/")
    name, _, tag = last.partition(":")
    return folder + slash + name, tag, digest
