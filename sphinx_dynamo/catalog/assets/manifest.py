"""What a Kubernetes manifest says about a deployment. What cannot be read is left unknown."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sphinx_dynamo.catalog.assets.launch import UNKNOWN, Fact, Launch, fact
from sphinx_dynamo.catalog.format.vocabulary import ENGINES, quantity
from sphinx_dynamo.model import paths
from sphinx_dynamo.model.finding import InputError
from sphinx_dynamo.parsing.yaml.loader import YAML_SUFFIXES, Node, Table, Text, parse_yaml
from sphinx_dynamo.workspace.cache import stored
from sphinx_dynamo.workspace.tree import Tree

GRAPH_KIND = "DynamoGraphDeployment"
_GPU_PRODUCT = "nvidia.com/gpu.product"
_TEMPLATE_MARKS = ("{{", "{%", "<%", "\n$")
_NOT_WORKERS = ("frontend", "planner", "epp")


class Manifest(NamedTuple):
    """Each list is empty where the manifest does not settle the matter."""

    kind: str = ""
    """That of the main resource: the graph deployment, else a job or pod, else the first."""
    name: str = ""
    namespace: str = ""
    frontend: str = ""
    """The name of the frontend's service."""
    gpu_sum: str = ""
    """How the GPU total comes about."""
    gpus: tuple[Fact, ...] = ()
    products: tuple[Fact, ...] = ()
    """For each worker that is tied to GPU products, those products, joined by `/`."""
    loaded: tuple[Fact, ...] = ()
    served: tuple[Fact, ...] = ()
    engines: tuple[Fact, ...] = ()
    topology: tuple[Fact, ...] = ()
    routers: tuple[Fact, ...] = ()
    images: tuple[Fact, ...] = ()
    secrets: tuple[Fact, ...] = ()
    volumes: tuple[Fact, ...] = ()
    faults: tuple[Fact, ...] = ()
    """Why a graph deployment that is no template cannot be read."""

    @property
    def model_to_request(self) -> str | None:
        names = self.served or self.loaded
        return names[0].text if names and names[0].is_known else None


@stored
def read_manifest(tree: Tree, asset: str) -> Manifest:
    """The manifest at a path as a catalog writes it. Any other file gives an empty one."""
    path = tree.real(paths.join("", asset))
    if paths.suffix(path) not in (*YAML_SUFFIXES, ".json") or paths.is_outside(path):
        return Manifest()
    text = ""
    try:
        text = tree.read_text(path)
        documents = _tables(parse_yaml(text, path, []))
    except InputError as error:
        if GRAPH_KIND not in text or any(mark in text for mark in _TEMPLATE_MARKS):
            return Manifest()
        return Manifest(faults=tuple(Fact(f.message, f.line) for f in error.findings))
    documents += [item for d in documents for item in _tables(d.sequence("items"))]
    resources = [document for document in documents if document.text("kind")]
    graphs = [resource for resource in resources if resource["kind"] == GRAPH_KIND]
    jobs = [resource for resource in resources if resource["kind"] in ("Job", "Pod")]
    if not resources:
        return Manifest()
    main = (graphs or jobs or resources)[0]
    metadata = main.table("metadata")
    manifest = Manifest(str(main["kind"]), _literal(metadata, "name"))
    manifest = manifest._replace(namespace=str(metadata.text("namespace") or ""))
    if len(graphs) != 1:
        return manifest
    config_maps = {
        _literal(resource.table("metadata"), "name"): resource.table("data")
        for resource in resources
        if resource["kind"] == "ConfigMap"
    }
    return _describe(manifest, main.table("spec"), config_maps)


def _describe(manifest: Manifest, spec: Table, config_maps: dict[str, Table]) -> Manifest:
    named = [*spec.table("services").items()]
    named += [(_literal(item, "name"), item) for item in _tables(spec.sequence("components"))]
    components = [
        _Component(str(name), table, spec, config_maps)
        for name, table in named
        if isinstance(table, Table) and table.text("replicas") != "0"
    ]
    workers = [component for component in components if component.is_worker]
    frontend = next((component for component in components if component.is_frontend), None)
    engines = [m for worker in workers for m in worker.launch.modules if m.text in ENGINES]
    if not engines and (declared := spec.text("backendFramework")):
        engines = [fact(declared)]
    gpus, gpu_sum = _gpu_total(components)
    return manifest._replace(
        frontend=f"{manifest.name}-{frontend.name.lower()}" if frontend and manifest.name else "",
        gpu_sum=gpu_sum,
        gpus=gpus,
        products=_unique(product for worker in workers for product in worker.products()),
        loaded=_unique(model for worker in workers for model in worker.models()),
        served=_unique(name for w in workers for name in w.launch.flag("served-model-name")),
        engines=_unique(engines),
        topology=_topology(workers),
        routers=_routers(components),
        images=_unique(image for c in (*workers, *components) for image in c.images()),
        secrets=_unique(secret for component in components for secret in component.secrets()),
        volumes=_unique([*_claims(spec), *(v for c in components for v in c.volumes())]),
    )


class _Component:
    """A service of v1alpha1 or a component of v1beta1."""

    def __init__(self, name: str, table: Table, spec: Table, config_maps: dict[str, Table]) -> None:
        self.name, self.table, self._config_maps = name, table, config_maps
        self.pod = table.table("extraPodSpec") or table.table("podTemplate").table("spec")
        self.containers = _tables([self.pod.get("mainContainer"), *self.pod.sequence("containers")])
        self.containers.sort(key=lambda container: container.get("name", "main") != "main")
        self.main = self.containers[0] if self.containers else Table()
        self.has_unseen_variables = False
        words = [*self.main.sequence("command"), *self.main.sequence("args")]
        self.launch = Launch(
            [word for word in words if isinstance(word, Text)],
            self._environment(spec),
            {
                name: text
                for volume in _tables(self.pod.sequence("volumes"))
                for name, text in self._config_map(volume.table("configMap")).items()
            },
        )
        kinds = (table.text(key) for key in ("type", "componentType", "subComponentType"))
        self.roles = {kind.lower(): fact(kind) for kind in kinds if kind}
        self.modules = {module.text for module in self.launch.modules}
        self.is_frontend = "frontend" in self.roles or "frontend" in self.modules
        self.is_worker = not self.modules.isdisjoint(ENGINES) or not (
            self.modules or any(role in self.roles for role in _NOT_WORKERS)
        )

    @property
    def line(self) -> int:
        return self.table.place.line

    def _config_map(self, reference: Table) -> dict[str, Text]:
        data = self._config_maps.get(_literal(reference, "name") or UNKNOWN, Table())
        return {str(key): value for key, value in data.items() if isinstance(value, Text)}

    def _environment(self, spec: Table) -> dict[str, Fact]:
        variables: dict[str, Fact] = {}
        for source in _tables(self.main.sequence("envFrom")):
            data = self._config_map(source.table("configMapRef"))
            variables |= {name: fact(value) for name, value in data.items()}
            self.has_unseen_variables |= "configMapRef" in source and not data
        for owner in (spec, self.table, self.main):
            for item in _tables([*owner.sequence("envs"), *owner.sequence("env")]):
                reference = item.table("valueFrom").table("configMapKeyRef")
                value = item.get(
                    "value", self._config_map(reference).get(_literal(reference, "key"))
                )
                variables[_literal(item, "name")] = (
                    fact(value) if isinstance(value, Text) else Fact(UNKNOWN, item.place.line)
                )
        return variables

    def gpus_per_pod(self) -> int | None:
        """None where the number is not literal."""
        stated = [_gpu_limit(self.table)]
        limits = stated if stated[0] else [_gpu_limit(container) for container in self.containers]
        counts = [_count(limit, 0) for limit in limits]
        return None if None in counts else sum(filter(None, counts))

    def models(self) -> list[Fact]:
        return self.launch.flag("model", "model-path") or [Fact(UNKNOWN, self.line)]

    def modes(self) -> list[Fact]:
        """What the worker says about its part in disaggregated serving."""
        launch = self.launch
        modes = [*self.roles.values(), *launch.flag("disaggregation-mode")]
        modes += launch.variable("DYN_DISAGGREGATION_MODE")
        return modes + [Fact("prefill", self.line)] * launch.has_flag("is-prefill-worker")

    def products(self) -> Iterator[Fact]:
        if selected := self.pod.table("nodeSelector").text(_GPU_PRODUCT):
            yield fact(selected)
        affinity = self.pod.table("affinity").table("nodeAffinity")
        required = affinity.table("requiredDuringSchedulingIgnoredDuringExecution")
        alternatives = [
            [
                value
                for rule in _tables(term.sequence("matchExpressions"))
                if rule.get("key") == _GPU_PRODUCT and rule.get("operator") == "In"
                for value in rule.sequence("values")
                if isinstance(value, Text)
            ]
            for term in _tables(required.sequence("nodeSelectorTerms"))
        ]
        if alternatives and all(alternatives):
            names = (name for values in alternatives for name in values)
            yield Fact("/".join(names), alternatives[0][0].place.line)

    def images(self) -> list[Fact]:
        return _facts(self.containers, "image")

    def secrets(self) -> list[Fact]:
        references = [item.table("secretRef") for item in _tables(self.main.sequence("envFrom"))]
        references += [
            item.table("valueFrom").table("secretKeyRef")
            for item in _tables([*self.table.sequence("envs"), *self.main.sequence("env")])
        ]
        needed = [reference for reference in references if reference.get("optional") != "true"]
        return _facts([self.table], "envFromSecret") + _facts(needed, "name")

    def volumes(self) -> list[Fact]:
        volumes = _tables(self.pod.sequence("volumes"))
        return _facts([volume.table("persistentVolumeClaim") for volume in volumes], "claimName")


def _gpu_total(components: list[_Component]) -> tuple[tuple[Fact, ...], str]:
    total, terms, line = 0, [], 0
    for component in components:
        table, per_pod = component.table, component.gpus_per_pod()
        if per_pod == 0 and not component.is_worker:
            continue
        replicas = _count(table.text("replicas"), 1)
        nodes = _count(table.table("multinode").text("nodeCount"), 1)
        if not (per_pod and replicas and nodes):  # a variable, or GPUs by resource claim
            return (), ""
        total += replicas * nodes * per_pod
        factors = [quantity(replicas, "replica"), *[quantity(nodes, "node")] * (nodes > 1)]
        terms.append(f"{component.name}: {' × '.join([*factors, quantity(per_pod, 'GPU')])}")
        line = line or (table.text("replicas") or table).place.line
    return ((Fact(str(total), line),), ", ".join(terms)) if total else ((), "")


def _topology(workers: list[_Component]) -> tuple[Fact, ...]:
    modes = [mode for worker in workers for mode in worker.modes()]
    if prefill := next((mode for mode in modes if mode.text.lower() == "prefill"), None):
        return (Fact("disaggregated", prefill.line),)
    is_unsure = any(not mode.is_known or "encode" in mode.text.lower() for mode in modes) or any(
        worker.launch.is_opaque or worker.launch.has_flag("multimodal-encode-worker")
        for worker in workers
    )
    return () if is_unsure or not workers else (Fact("aggregated", workers[0].line),)


def _routers(components: list[_Component]) -> tuple[Fact, ...]:
    if any("epp" in c.roles or any("router" in name for name in c.modules) for c in components):
        return ()  # something other than the frontend routes
    modes = []
    for frontend in (component for component in components if component.is_frontend):
        launch = frontend.launch
        stated = launch.flag("router-mode") or launch.variable("DYN_ROUTER_MODE")
        if not stated and (launch.is_opaque or frontend.has_unseen_variables):
            return ()
        modes += stated or [Fact("", frontend.line)]
    return _unique(modes)


def _gpu_limit(owner: Table) -> Text | None:
    resources = owner.table("resources")
    for amounts in (resources.table("limits"), resources.table("requests")):
        for table in (amounts, amounts.table("custom")):
            for key in table:
                if key.rpartition("/")[2] == "gpu":
                    return table.text(key)
    return None


def _claims(spec: Table) -> list[Fact]:
    """The volume claims that v1alpha1 expects to exist."""
    claims = _tables(spec.sequence("pvcs"))
    return _facts([claim for claim in claims if claim.get("create") != "true"], "name")


def _count(text: Text | None, default: int) -> int | None:
    if text is None:
        return default
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _tables(nodes: Iterable[Node | None]) -> list[Table]:
    return [node for node in nodes if isinstance(node, Table)]


def _facts(tables: Iterable[Table], key: str) -> list[Fact]:
    return [fact(text) for table in tables if (text := table.text(key))]


def _literal(table: Table, key: str) -> str:
    return next((found.text for found in _facts([table], key) if found.is_known), "")


def _unique(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    first: dict[str, Fact] = {}
    for found in facts:
        first.setdefault(found.text, found)
    return tuple(first.values())
