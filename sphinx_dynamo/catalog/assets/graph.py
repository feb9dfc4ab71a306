"""Reads a DynamoGraphDeployment, in `v1alpha1` or `v1beta1`."""

from sphinx_dynamo.catalog.assets.components import (
    Component,
    multiplied,
    programs,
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
from sphinx_dynamo.catalog.assets.launch import Server
from sphinx_dynamo.catalog.assets.objects import Object
from sphinx_dynamo.catalog.assets.pods import (
    ConfigMaps,
    Container,
    gpu_count,
    gpu_limit,
    gpu_products,
)
from sphinx_dynamo.parsing.yaml.loader import Table

_PORT = 8000
"""Dynamo's operator gives every frontend service this port."""
_NOT_WORKERS = ("frontend", "planner", "epp")


def read_graph(asset: Asset, graph: Object, maps: ConfigMaps) -> Asset:
    spec = graph.spec
    named = [*spec.table("services").items()]
    named += [(literal(item, "name"), item) for item in tables(spec.sequence("components"))]
    components = [
        _component(str(name), table, spec, maps)
        for name, table in named
        if isinstance(table, Table) and table.text("replicas") != "0"
    ]
    asset = summarize(asset._replace(kind=graph.kind, name=graph.name), components, is_graph=True)
    frontend = next((component for component in components if component.is_frontend), None)
    if frontend and graph.name:
        service = f"{graph.name}-{frontend.name.text}".lower().replace(".", "-")  # as the operator
        asset = asset._replace(endpoint=Endpoint(_PORT, f"svc/{service}"))
    return asset._replace(engines=asset.engines or tuple(facts_under([spec], "backendFramework")))


def _component(name: str, table: Table, spec: Table, maps: ConfigMaps) -> Component:
    """A service of v1alpha1 or a component of v1beta1."""
    pod = table.table("extraPodSpec") or table.table("podTemplate").table("spec")
    containers = tables([pod.get("mainContainer"), *pod.sequence("containers")])
    containers.sort(key=lambda container: container.get("name", "main") != "main")
    main = Container(containers[0] if containers else Table(), pod, maps, (spec, table))
    servers = main.servers()
    if not main.words:  # the operator supplies the command
        servers = [Server(fact(table, ""), True, {}, dict(main.variables), False, False, False)]
    keys = ("type", "componentType", "subComponentType")
    roles = [fact(role, role.lower()) for key in keys if (role := table.text(key))]
    if any(server.is_dynamo for server in servers) and programs(servers):
        is_worker = runs_an_engine(servers)
    else:
        is_worker = not any(role.text in _NOT_WORKERS for role in roles)
    replicas = table.text("replicas")
    return Component(
        name=fact(table, name),
        servers=servers,
        gpus=multiplied(
            whole_number(replicas, 1),
            whole_number(table.table("multinode").text("nodeCount"), 1),
            gpu_count([table] if gpu_limit(table) else containers),
        ),
        counted_at=fact(replicas or table, ""),
        is_worker=is_worker,
        images=facts_under(containers[:1], "image"),
        products=list(gpu_products(pod)),
        roles=roles,
        has_unseen_variables=main.has_unseen_variables,
    )
