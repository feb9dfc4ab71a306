"""Sums up the parts of an asset, whatever its format: pods, Compose services, or servers."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.facts import UNKNOWN, Asset, Fact, unique
from sphinx_dynamo.catalog.assets.launch import MODEL_FLAGS, Server
from sphinx_dynamo.catalog.format.vocabulary import ENGINES, quantity

_POOLING_FLAGS = ("task", "runner", "convert")


class Gpus(NamedTuple):
    number: int
    terms: str
    """How the number comes about."""


class Component(NamedTuple):
    """A set of like processes."""

    name: Fact
    servers: Sequence[Server]
    gpus: Gpus | None
    """None where the number is unknown."""
    counted_at: Fact
    is_worker: bool
    images: Sequence[Fact] = ()
    products: Sequence[Fact] = ()
    roles: Sequence[Fact] = ()
    """What a Dynamo graph calls it, in lower case."""
    has_unseen_variables: bool = False

    def flag(self, *names: str) -> list[Fact]:
        return [value for server in self.servers for value in server.flag(*names)]

    def has_flag(self, name: str) -> bool:
        return any(name in server.flags for server in self.servers)

    @property
    def is_frontend(self) -> bool:
        return any(name.text == "frontend" for name in (*self.roles, *programs(self.servers)))


def programs(servers: Sequence[Server]) -> list[Fact]:
    return [server.program for server in servers if server.program.text]


def runs_an_engine(servers: Sequence[Server]) -> bool:
    return any(server.program.text in ENGINES for server in servers)


def multiplied(replicas: int | None, nodes: int | None, per_node: int | None) -> Gpus | None:
    if replicas is None or nodes is None or per_node is None:
        return Gpus(0, "") if per_node == 0 else None
    factors = [quantity(replicas, "replica"), *([quantity(nodes, "node")] if nodes > 1 else [])]
    return Gpus(
        prod((replicas, nodes, per_node)), " × ".join([*factors, quantity(per_node, "GPU")])
    )


def summarize(asset: Asset, components: Sequence[Component], is_graph: bool = False) -> Asset:
    """`asset` with the facts that its components give. A Dynamo graph is always a whole service."""
    workers = [component for component in components if component.is_worker]
    servers = [server for worker in workers for server in worker.servers]
    tasks = {value.text for worker in workers for value in worker.flag(*_POOLING_FLAGS)}
    gpus, gpu_sum = _gpu_total(components)
    return asset._replace(
        gpus=gpus,
        gpu_sum=gpu_sum,
        products=unique(product for worker in workers for product in worker.products),
        loaded=unique(
            model
            for worker in workers
            for model in worker.flag(*MODEL_FLAGS) or [worker.name.saying(UNKNOWN)]
        ),
        served=unique(name for worker in workers for name in worker.flag("served-model-name")),
        is_embedding=bool(tasks - {"generate", "auto", "none"})
        or any(worker.has_flag("is-embedding") for worker in workers),
        engines=unique(program for program in programs(servers) if program.text in ENGINES),
        topology=_topology(workers, is_graph),
        routers=_routers(components),
        images=unique(image for component in workers or components for image in component.images),
    )


def _gpu_total(components: Sequence[Component]) -> tuple[tuple[Fact, ...], str]:
    counted = [c for c in components if c.is_worker or c.gpus is None or c.gpus.number]
    amounts = [c.gpus for c in counted if c.gpus and c.gpus.number]
    if not counted or len(amounts) < len(counted):  # a variable, or GPUs by resource claim
        return (), ""
    terms = (f"{c.name.text}: {gpus.terms}" for c, gpus in zip(counted, amounts, strict=True))
    total = sum(gpus.number for gpus in amounts)
    return (counted[0].counted_at.saying(str(total)),), ", ".join(terms)


def _modes(worker: Component) -> list[Fact]:
    """What a worker says about its part in disaggregated serving."""
    modes = [*worker.roles, *worker.flag("disaggregation-mode")]
    modes += [mode for s in worker.servers for mode in s.variable("DYN_DISAGGREGATION_MODE")]
    if worker.has_flag("is-prefill-worker"):
        modes.append(worker.name.saying("prefill"))
    return modes


def _topology(workers: list[Component], is_graph: bool) -> tuple[Fact, ...]:
    modes = [mode for worker in workers for mode in _modes(worker)]
    servers = [server for worker in workers for server in worker.servers]
    if not workers or any(server.is_optional for server in servers):
        return ()
    if prefill := next((mode for mode in modes if mode.text.lower() == "prefill"), None):
        return (prefill.saying("disaggregated"),)
    is_unsure = (
        any(not mode.is_known or "encode" in mode.text.lower() for mode in modes)
        or any(server.is_opaque or "multimodal-encode-worker" in server.flags for server in servers)
        or not all(worker.servers for worker in workers)
    )
    if not is_graph:  # the other half may be elsewhere, and only a proxy knows which is which
        is_unsure |= bool(modes) or not all(
            runs_an_engine([s]) and not s.flag("kv-transfer-config", "server-role") for s in servers
        )
    return () if is_unsure else (workers[0].name.saying("aggregated"),)


def _routers(components: Sequence[Component]) -> tuple[Fact, ...]:
    names = (name.text for c in components for name in (*c.roles, *programs(c.servers)))
    if any(name == "epp" or "router" in name for name in names):
        return ()  # something other than the frontend routes
    modes = []
    for frontend in (component for component in components if component.is_frontend):
        servers = frontend.servers
        stated = frontend.flag("router-mode")
        stated = stated or [mode for s in servers for mode in s.variable("DYN_ROUTER_MODE")]
        is_hidden = not servers or any(server.is_opaque for server in servers)
        if not stated and (is_hidden or frontend.has_unseen_variables):
            return ()
        modes += stated or [frontend.name.saying("")]
    return unique(modes)
