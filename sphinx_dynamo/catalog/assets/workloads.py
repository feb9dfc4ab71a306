"""Reads Kubernetes objects that run pods: Deployment, StatefulSet, Job, LeaderWorkerSet and Pod.

The pods inside any other kind of object are read too, but how many of them run is unknown.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.components import (
    Component,
    Gpus,
    multiplied,
    runs_an_engine,
    summarize,
)
from sphinx_dynamo.catalog.assets.facts import (
    Asset,
    Endpoint,
    fact,
    facts_under,
    literal,
    tables,
    whole_number,
)
from sphinx_dynamo.catalog.assets.graph import read_graph
from sphinx_dynamo.catalog.assets.objects import GRAPH_KIND, Object
from sphinx_dynamo.catalog.assets.pods import (
    ConfigMaps,
    Container,
    config_maps,
    gpu_count,
    gpu_products,
)
from sphinx_dynamo.catalog.format.vocabulary import quantity
from sphinx_dynamo.parsing.yaml.loader import Items, Node, Table

_COUNT_KEYS = {
    "Deployment": "replicas",
    "StatefulSet": "replicas",
    "ReplicaSet": "replicas",
    "LeaderWorkerSet": "replicas",
    "Job": "parallelism",
    "Pod": "replicas",
}
_FORWARDABLE = ("Deployment", "StatefulSet", "Pod")


class _Workload(NamedTuple):
    object: Object
    templates: list[Table]
    """Its pod templates. The first one answers requests."""
    component: Component


def read_objects(asset: Asset, objects: Sequence[Object]) -> Asset:
    maps = config_maps(objects)
    graphs = [item for item in objects if item.kind == GRAPH_KIND]
    if len(graphs) > 1:
        return asset._replace(unread=f"holds several {GRAPH_KIND}s")
    if graphs:
        return read_graph(asset, graphs[0], maps)
    workloads = [
        _Workload(item, templates, _component(item, templates, maps))
        for item in objects
        if (templates := list(_templates(item.table))) and item.spec.text("replicas") != "0"
    ]
    workloads.sort(key=lambda workload: not workload.component.is_worker)
    main = workloads[0].object if workloads else objects[0]
    asset = asset._replace(kind=main.kind, name=main.name, endpoint=_endpoint(workloads, objects))
    return summarize(asset, [workload.component for workload in workloads])


def _templates(node: Node) -> Iterator[Table]:
    """The tables whose `spec` lists containers, with a leader's before its workers'."""
    if isinstance(node, Items):
        for item in node:
            yield from _templates(item)
    elif isinstance(node, Table):
        if node.table("spec").sequence("containers"):
            yield node
        else:
            for key in sorted(node, key=lambda key: key != "leaderTemplate"):
                yield from _templates(node[key])


def _component(item: Object, templates: list[Table], maps: ConfigMaps) -> Component:
    pods = [template.table("spec") for template in templates]
    containers = [(table, pod) for pod in pods for table in tables(pod.sequence("containers"))]
    running = [(table, Container(table, pod, maps).servers()) for table, pod in containers]
    working = [
        (t, servers) for t, servers in running if gpu_count([t]) != 0 or runs_an_engine(servers)
    ]
    servers = [server for _, own in working or running for server in own]
    has_claims = any(pod.sequence("resourceClaims") for pod in pods)
    count = item.spec.text(_COUNT_KEYS.get(item.kind, "replicas"))
    return Component(
        name=fact(item.table, item.name or item.kind),
        servers=servers,
        gpus=_gpus(item, pods, whole_number(count, 1) if item.kind in _COUNT_KEYS else None),
        counted_at=fact(count or item.table, ""),
        is_worker=bool(working) or has_claims,
        images=facts_under([table for table, _ in working or running[:1]], "image"),
        products=[product for pod in pods for product in gpu_products(pod)],
        has_unseen_variables=any("envFrom" in table for table, _ in containers),
    )


def _gpus(item: Object, pods: list[Table], replicas: int | None) -> Gpus | None:
    each = [gpu_count(tables(pod.sequence("containers"))) for pod in pods]
    if item.kind == "Job" and replicas:
        replicas = min(replicas, whole_number(item.spec.text("completions")) or replicas)
    size = whole_number(item.spec.table("leaderWorkerTemplate").text("size"), 1)
    leader, worker = each[0], each[-1]
    if len(set(each)) == 1:
        return multiplied(replicas, size, leader)
    if not replicas or not size or leader is None or worker is None:
        return None
    group = f"a leader with {quantity(leader, 'GPU')} + {quantity(size - 1, 'worker')} × {worker}"
    total = replicas * (leader + (size - 1) * worker)
    return Gpus(total, f"{quantity(replicas, 'replica')} × ({group})")


def _endpoint(workloads: list[_Workload], objects: Sequence[Object]) -> Endpoint | None:
    """The service in front of Dynamo's frontend or the only engine; else its pod's own port."""
    serving = [w for w in workloads if w.component.is_frontend]
    serving = serving or [w for w in workloads if runs_an_engine(w.component.servers)]
    if len(serving) != 1:
        return None
    item, (template, *_), component = serving[0]
    port = component.servers[0].port
    containers = tables(template.table("spec").sequence("containers"))
    declared = (entry for table in containers for entry in tables(table.sequence("ports")))
    names = {literal(p, "name") for p in declared if p.text("containerPort") == str(port)}
    labels = {**template.table("metadata").table("labels")}
    if name := item.table.table("metadata").text("name"):
        labels["leaderworkerset.sigs.k8s.io/name"] = name
    for service in (other for other in objects if other.kind == "Service" and other.name):
        selector = service.spec.table("selector")
        if selector and all(labels.get(key) == value for key, value in selector.items()):
            for entry in tables(service.spec.sequence("ports")):
                outer = whole_number(entry.text("port"))
                if outer and (entry.text("targetPort") or str(outer)) in (str(port), *names):
                    return Endpoint(outer, f"svc/{service.name}")
    if port and item.name and item.kind == "LeaderWorkerSet":
        return Endpoint(port, f"pod/{item.name}-0")
    if port and item.name and item.kind in _FORWARDABLE:
        return Endpoint(port, f"{item.kind.lower()}/{item.name}")
    return None
