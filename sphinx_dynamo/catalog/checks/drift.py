"""Holds what the catalog claims to what an asset does. The unknown is never a mismatch."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import Asset, Fact
from sphinx_dynamo.catalog.format.entries import HUB_ID, Benchmark, Target, Value
from sphinx_dynamo.catalog.format.vocabulary import ENGINES, KV_ROUTING, Vocabulary, is_gpu_name

_IMAGE = re.compile(r"[\w.:-]+(?:/[\w.-]+)*(?::[\w.-]+)?(?:@sha256:\w+)?")
_PLACEHOLDER_TAG = re.compile(r"(?:^|[:/])(?:my|your)-")


class Agrees(NamedTuple):
    pass


class Undecided(NamedTuple):
    reason: str
    """The end of a sentence about the asset."""


class Differs(NamedTuple):
    found: Fact
    says: str
    """The end of a sentence about the place of `found`."""
    fix: str = ""


type Verdict = Agrees | Undecided | Differs


class Claim(NamedTuple):
    field: str
    value: Value
    verdict: Verdict


def target_claims(target: Target, asset: Asset, vocabulary: Vocabulary) -> Iterator[Claim]:
    if (count := target.value("hardware.count")) and target.gpu_count is not None:
        yield Claim("hardware.count", count, _count([target.gpu_count], asset))
    if gpu := target.value("hardware.gpu"):
        yield Claim("hardware.gpu", gpu, _gpu(gpu.text, asset, vocabulary))
    if own := target.value("hf_id"):
        yield Claim("hf_id", own, _model(own.text, asset))
    elif shared := target.hf_id:
        verdict = _model(shared.text, asset)
        if isinstance(verdict, Differs) and len(target.recipe.targets) > 1:
            verdict = Differs(verdict.found, f"{verdict.says}; a target may state its own hf_id")
        yield Claim("model.hf_id", shared, verdict)
    if (topology := target.value("topology")) and topology.text in ("aggregated", "disaggregated"):
        yield Claim("topology", topology, _topology(topology.text, asset))
    if engine := target.value("runtime.framework"):
        yield Claim("runtime.framework", engine, _engine(engine.text, asset, vocabulary))
    for technique in target.values("techniques"):
        if KV_ROUTING in vocabulary.keys("technique", technique.text):
            yield Claim("techniques", technique, _kv_routing(asset))
    if image := target.value("runtime.image"):
        yield Claim("runtime.image", image, _image(image.text, asset))


def arm_claims(benchmark: Benchmark, asset: Asset, vocabulary: Vocabulary) -> Iterator[Claim]:
    """Only the hardware holds for every arm, and one arm's value is no fix for all."""
    verdicts = {
        "hardware.gpu": _gpu(benchmark.text("hardware.gpu"), asset, vocabulary),
        "hardware.count": _count(benchmark.gpu_counts, asset) if benchmark.gpu_counts else None,
    }
    for field, verdict in verdicts.items():
        if (value := benchmark.value(field)) and verdict is not None:
            yield Claim(
                field, value, Differs(*verdict[:2]) if isinstance(verdict, Differs) else verdict
            )


def evidence(field: str, asset: Asset) -> tuple[Fact, ...]:
    """What an asset says on the matter of a claim."""
    return {
        "count": tuple(total.saying(f"{total.text} ({asset.gpu_sum})") for total in asset.gpus),
        "gpu": asset.products,
        "hf_id": asset.loaded + asset.served,
        "topology": asset.topology,
        "framework": asset.engines,
        "techniques": tuple(m.saying(f"router mode {m.text or 'unset'}") for m in asset.routers),
        "image": asset.images,
    }.get(field.rpartition(".")[2], ())


def is_literal_image(image: str) -> bool:
    return bool(_IMAGE.fullmatch(image)) and not _PLACEHOLDER_TAG.search(image)


def _are_known(facts: Sequence[Fact]) -> bool:
    return bool(facts) and all(fact.is_known for fact in facts)


def _count(counts: Sequence[int], asset: Asset) -> Verdict:
    if not asset.gpus:
        return Undecided("does not settle the number of GPUs")
    total = asset.gpus[0]
    if int(total.text) in counts:
        return Agrees()
    return Differs(total, f"needs {total.text} ({asset.gpu_sum})", total.text)


def _gpu(claim: str, asset: Asset, vocabulary: Vocabulary) -> Verdict:
    claimed = vocabulary.keys("gpu", claim)
    verdict: Verdict = Undecided("requires no particular GPU")
    if asset.products and not all(map(is_gpu_name, claimed)):
        return Undecided(f"selects {asset.products[0].text}, and the claim names no one product")
    for product in asset.products:
        selected = vocabulary.terms("gpu", product.text)
        if product.is_known and all(is_gpu_name(term.key) for term in selected):
            if claimed.isdisjoint(term.key for term in selected):
                fix = "/".join(term.label for term in selected)
                return Differs(product, f"selects {product.text}", fix)
            verdict = Agrees()
    return verdict


def _model(claim: str, asset: Asset) -> Verdict:
    models = asset.loaded + asset.served
    if not HUB_ID.fullmatch(claim):
        return Undecided("cannot be held to a claim that is not one ORGANISATION/NAME")
    claim = claim.casefold()
    owner, _, name = claim.partition("/")
    on_hub = [model for model in asset.loaded if HUB_ID.fullmatch(model.text)]
    on_disk = [model.text.casefold() for model in asset.loaded if model not in on_hub]
    if any(model.text.casefold() == claim for model in models):
        return Agrees()
    if any(name in re.split("/|--", path) for path in on_disk):
        return Agrees()
    if not _are_known(models):
        return Undecided("does not settle the model")
    for model in asset.loaded:  # a folder that is named as the hub names it, OWNER/NAME
        is_owners = owner in re.split("/|--", model.text.casefold().rstrip("/"))[:-1]
        if is_owners and on_disk and len(asset.loaded) == 1 and name not in on_disk[0]:
            return Differs(model, f"loads {model.text}")
    # Otherwise the served name tells what a folder holds, unless it is only the model's family.
    served = [model for model in asset.served if HUB_ID.fullmatch(model.text)]
    is_family = any(name.startswith(m.text.casefold().partition("/")[2] + "-") for m in served)
    if on_disk and (is_family or not served):
        return Undecided("loads a folder, which may hold any checkpoint")
    other = served[0] if on_disk else on_hub[0]
    return Differs(other, f"serves {other.text}", other.text)


def _topology(claim: str, asset: Asset) -> Verdict:
    if not asset.topology:
        return Undecided("does not settle whether there is a prefill worker")
    actual = asset.topology[0]
    if actual.text == claim:
        return Agrees()
    prefill = "no" if actual.text == "aggregated" else "a"
    return Differs(actual, f"is {actual.text}: it has {prefill} prefill worker", actual.text)


def _engine(claim: str, asset: Asset, vocabulary: Vocabulary) -> Verdict:
    claimed = vocabulary.keys("engine", claim)
    running = {key for engine in asset.engines for key in vocabulary.keys("engine", engine.text)}
    if claimed & running:
        return Agrees()
    if not _are_known(asset.engines):
        return Undecided("runs no engine that is known here")
    engine = asset.engines[0]
    if not claimed | running <= set(ENGINES):
        return Undecided(f"runs {engine.text}, on which another framework may be built")
    return Differs(engine, f"runs {engine.text}", engine.text)


def _kv_routing(asset: Asset) -> Verdict:
    if any(mode.text.lower() == "kv" for mode in asset.routers):
        return Agrees()
    if not _are_known(asset.routers):
        return Undecided("does not settle how requests are routed")
    mode = asset.routers[0]
    says = f"sets the router mode {mode.text}" if mode.text else "sets no router mode"
    return Differs(mode, f"{says}; KV routing needs kv")


def _image(claim: str, asset: Asset) -> Verdict:
    if not is_literal_image(claim) or not re.search("[/:]", claim):
        return Undecided("cannot be held to a claim that is not one image")
    if any(_may_be_same(claim, image.text) for image in asset.images):
        return Agrees()
    if not asset.images or not all(is_literal_image(image.text) for image in asset.images):
        return Undecided("does not settle the image")
    image = asset.images[0]
    return Differs(image, f"runs {image.text}", image.text)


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
