"""Reads a pod template: what its containers run, and the GPUs that it asks for."""

from collections.abc import Iterator, Mapping, Sequence

from sphinx_dynamo.catalog.assets.expansion import (
    Invocation,
    Script,
    Variables,
    script_in,
    substitute,
)
from sphinx_dynamo.catalog.assets.facts import UNKNOWN, Fact, fact, literal, tables, whole_number
from sphinx_dynamo.catalog.assets.launch import Launch, Server
from sphinx_dynamo.catalog.assets.objects import Object
from sphinx_dynamo.parsing.yaml.loader import Table, Text

_PRODUCT_LABELS = (
    "nvidia.com/gpu.product",
    "amd.com/gpu.product-name",
    "cloud.google.com/gke-accelerator",
    "karpenter.k8s.aws/instance-gpu-name",
)

type ConfigMaps = Mapping[str, Mapping[str, Text]]


def config_maps(objects: Sequence[Object]) -> ConfigMaps:
    return {
        name: {str(k): v for k, v in item.table.table("data").items() if isinstance(v, Text)}
        for item in objects
        if item.kind == "ConfigMap"
        for name in filter(None, item.names)
    }


class Container:
    def __init__(
        self, table: Table, pod: Table, maps: ConfigMaps, inherits: Sequence[Table] = ()
    ) -> None:
        """`inherits` are the tables above it that set variables too."""
        self.table, self._pod, self._maps = table, pod, maps
        self.has_unseen_variables = False
        self.variables: Variables = {}
        for source in tables(table.sequence("envFrom")):
            data = self._data(source.table("configMapRef"))
            prefix = source.text("prefix") or ""
            self.variables |= {prefix + name: (fact(value),) for name, value in data.items()}
            self.has_unseen_variables |= "configMapRef" in source and not data
        for owner in (*inherits, table):
            for item in tables([*owner.sequence("envs"), *owner.sequence("env")]):
                self.variables[literal(item, "name")] = (self._value(item),)
        self.words = [
            word
            for word in (*table.sequence("command"), *table.sequence("args"))
            if isinstance(word, Text)
        ]

    def servers(self) -> list[Server]:
        if not self.words:
            return []
        words = [substitute(fact(word), self.variables) for word in self.words]
        pairs = zip(words, self.words, strict=True)
        inline = {word: script_in(text) for word, text in pairs if " " in word.text}
        has_command = bool(self.table.sequence("command"))
        if words and not has_command and " " in words[0].text and words[0].text[0] != "-":
            # Only a shell, as the image's entry point, takes a whole command as one argument.
            inline[words[0]] = inline[words[0]]._replace(text=" ".join(self.words))
            words = [words[0].saying("sh"), words[0].saying("-c"), words[0]]
        launch = Launch(self._files(), inline)
        image = None if has_command else literal(self.table, "image")
        launch.run_container(Invocation(words, self.variables), image)
        return launch.servers

    def _data(self, reference: Table) -> Mapping[str, Text]:
        return self._maps.get(literal(reference, "name"), {})

    def _value(self, item: Table) -> Fact:
        value = item.get("value")
        if value is None:
            reference = item.table("valueFrom").table("configMapKeyRef")
            value = self._data(reference).get(literal(reference, "key"))
        if not isinstance(value, Text):
            return fact(item, UNKNOWN)
        return substitute(fact(value), self.variables)

    def _files(self) -> dict[str, Script]:
        return {
            name: script_in(text)
            for volume in (tables(self._pod.sequence("volumes")) if self._maps else ())
            for name, text in self._data(volume.table("configMap")).items()
        }


def gpu_count(owners: Sequence[Table]) -> int | None:
    """The GPUs that these containers ask for together. None where a number is not literal."""
    counts = [whole_number(gpu_limit(owner), 0) for owner in owners]
    return None if None in counts else sum(filter(None, counts))


def gpu_limit(owner: Table) -> Text | None:
    resources = owner.table("resources")
    for amounts in (resources.table("limits"), resources.table("requests")) if resources else ():
        for table in (amounts, amounts.table("custom")):
            for key in table:
                if key.rpartition("/")[2] == "gpu":
                    return table.text(key)
    return None


def gpu_products(pod: Table) -> Iterator[Fact]:
    """Each requirement on the GPU's type, with its alternatives joined by `/`."""
    selector = pod.table("nodeSelector")
    yield from (fact(text) for label in _PRODUCT_LABELS if (text := selector.text(label)))
    if "affinity" not in pod:
        return
    affinity = pod.table("affinity").table("nodeAffinity")
    required = affinity.table("requiredDuringSchedulingIgnoredDuringExecution")
    alternatives = [
        [
            value
            for rule in tables(term.sequence("matchExpressions"))
            if rule.get("key") in _PRODUCT_LABELS and rule.get("operator") == "In"
            for value in rule.sequence("values")
            if isinstance(value, Text)
        ]
        for term in tables(required.sequence("nodeSelectorTerms"))
    ]
    if alternatives and all(alternatives):
        yield fact(alternatives[0][0], "/".join(name for names in alternatives for name in names))
