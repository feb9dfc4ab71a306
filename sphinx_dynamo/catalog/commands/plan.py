"""Orders the steps so that each object exists before anything uses it."""

import re
import shlex
from collections.abc import Sequence

from sphinx_dynamo.catalog.assets.needs import (
    CLAIM,
    CONTROLLER,
    HOST_FOLDER,
    SECRET,
    STORAGE_CLASS,
    Need,
    inventory,
)
from sphinx_dynamo.catalog.assets.reading import read_asset
from sphinx_dynamo.catalog.commands import local
from sphinx_dynamo.catalog.commands.kubectl import Manifests, kubectl
from sphinx_dynamo.catalog.commands.providers import download_for, downloads_the_model, provider_of
from sphinx_dynamo.catalog.commands.steps import (
    Placeholder,
    Requirement,
    Step,
    block,
    code,
    listed,
    required,
)
from sphinx_dynamo.model import paths
from sphinx_dynamo.workspace.tree import Tree

_KIND_NAMES = {
    CLAIM: "Volume claim",
    HOST_FOLDER: "Folder",
    STORAGE_CLASS: "Storage class",
    "ServiceAccount": "Service account",
    "ResourceClaim": "Resource claim",
    "ResourceClaimTemplate": "Resource claim template",
    "ComputeDomain": "Compute domain",
}
_OUTSIDE_THE_NAMESPACE = {
    HOST_FOLDER: "It must exist on each node, with the files that the pods read.",
    STORAGE_CLASS: "The cluster must have it; or put one of yours in its place.",
    CONTROLLER: "The operator for this kind of object must be installed in the cluster.",
}
_KEEPS_DATA = (CLAIM, SECRET, "Namespace", "PersistentVolume")


class Plan:
    """Collects the steps of one target, what they leave to the reader, and how to undo them."""

    def __init__(self, tree: Tree, deployed: str, setup: Sequence[str]) -> None:
        self.tree, self._deployed, self._setup = tree, deployed, setup
        self.namespace = next(iter(inventory(tree, deployed).namespaces), "")
        self.steps: list[Step] = []
        self.requirements: dict[tuple[str, str], Requirement] = {}
        self.placeholders: list[Placeholder] = []
        self.removals: list[str] = []
        """The lines that delete what runs, in the order in which it was created."""
        self.data_removals: list[str] = []
        """The same for what the reader may want to keep: claims and secrets."""
        self._visited: set[str] = {deployed}
        self._settled: set[tuple[str, str]] = set()

    def set_up(self) -> None:
        """Add the recipe's `setup`, after the namespace that it goes into."""
        provided = [
            pair
            for a in (*self._setup, self._deployed)
            for pair in inventory(self.tree, a).provides
        ]
        if self.namespace and ("Namespace", self.namespace) not in provided:
            create = f"kubectl create namespace {shlex.quote(self.namespace)}"
            script = f"{create} --dry-run=client -o yaml | kubectl apply -f -"
            lead = f"The manifest fixes the namespace {code(self.namespace)}."
            self.steps.append(Step("deploy", "Create the namespace", lead, script))
        for asset in self._setup:
            self._create("deploy", asset)

    def prepare(self, manifests: Manifests) -> None:
        """Add the steps that create what the deployment still lacks, and download its model."""
        self.supply("deploy", manifests)
        claims = [need.name for need in manifests.inventory.needs if need.kind == CLAIM]
        has_job = any(Manifests(self.tree, asset).jobs for asset in self._setup)
        job = None if has_job else download_for(self.tree, manifests.path, manifests.asset, claims)
        if job:
            self._create("deploy", job, "Download the model", self._other_model(job))

    def supply(self, section: str, manifests: Manifests) -> None:
        """Add the steps that create what these manifests need, or else state the need."""
        for need in manifests.inventory.needs:
            if need[:2] in self._settled:
                continue
            self._settled.add(need[:2])
            in_setup = (a for a in self._setup if need[:2] in inventory(self.tree, a).provides)
            provider = next(in_setup, None)
            for beside in (
                () if need.kind in _OUTSIDE_THE_NAMESPACE else (manifests.path, self._deployed)
            ):
                provider = provider or provider_of(self.tree, need, beside, manifests.namespace)
            resources = inventory(self.tree, provider or "").resources
            blank_keys = resources[0].blank_keys if len(resources) == 1 else ()
            if provider and not blank_keys:
                self._create(section, provider)
            elif need.kind == SECRET and (keys := blank_keys or need.keys):
                self._create_secret(section, need.name, keys, manifests.namespace)
            else:
                self._require(need)

    def leave_to_the_author(self, manifests: Manifests) -> None:
        """State the needs of manifests that the author's own command applies."""
        for need in manifests.inventory.needs:
            if need[:2] not in self._settled:
                self._require(need, "Create it first, unless the deploy command does.")
        self._settled.update(need[:2] for need in manifests.inventory.needs)

    def applying(self, manifests: Manifests) -> str:
        """Note that a step applies these manifests, and return what to say before it."""
        self._settled.update(manifests.inventory.provides)
        by_file: dict[str, list[str]] = {}
        for text, line, path in manifests.inventory.placeholders:
            self.placeholders.append(Placeholder(text, path, line))
            by_file.setdefault(path, []).append(f"{code(text)} (line {line})")
        fill = [
            f"In {code(path)}, first fill in {listed(texts)}." for path, texts in by_file.items()
        ]
        own = (self.requirements.get(need[:2]) for need in manifests.inventory.needs)
        lacking = [
            f"the {_in_a_sentence(r.kind)} {code(r.name)}"
            for r in own
            if r and r.kind != CONTROLLER
        ]
        supply = [f"It needs {listed(lacking)}, which no step creates."] if lacking else []
        return " ".join([*fill, *supply])

    def run_locally(self, section: str, title: str, path: str) -> None:
        """Add the step that starts a script, a Slurm job or a Compose file."""
        asset = read_asset(self.tree, path)
        for name, use in local.variables_of(asset).items():
            note = f"{code(paths.name(path))} {use}."
            self.requirements.setdefault(("Variable", name), Requirement("Variable", name, note))
        self.steps.append(Step(section, title, *local.start(self.tree, path), path))

    def _create(self, section: str, path: str, title: str = "", advice: str = "") -> None:
        if path in self._visited:
            return
        self._visited.add(path)
        manifests = Manifests(self.tree, path, self.namespace)
        resources = manifests.inventory.resources
        if manifests.asset.format not in ("kubernetes", "kustomize"):
            self.run_locally(section, "Set up", path)
        elif len(resources) == 1 and resources[0].blank_keys and resources[0].name:
            self._create_secret(
                section, resources[0].name, resources[0].blank_keys, manifests.namespace
            )
        else:
            self.supply(section, manifests)
            lead = f"{self.applying(manifests)} {advice}".strip()
            kinds = [_in_a_sentence(_KIND_NAMES.get(r.kind, r.kind)) for r in resources]
            if len(set(kinds)) == 1 and not manifests.jobs:
                title = f"Create the {kinds[0]}{'s' if len(kinds) > 1 else ''}"
            script = block([manifests.apply(), *manifests.waits()])
            self.steps.append(Step(section, title or "Set up", lead, script, path))
            keeps_data = any(resource.kind in _KEEPS_DATA for resource in resources)
            (self.data_removals if keeps_data else self.removals).append(manifests.delete())

    def _create_secret(self, section: str, name: str, keys: Sequence[str], namespace: str) -> None:
        """From the reader's variables, so that no token is written into a file."""
        variables = {key: re.sub(r"(?a)\W|^(?=\d)", "_", key).upper() for key in keys}
        for key, variable in variables.items():
            note = f"The value for {code(key)} in the secret {code(name)}."
            self.requirements["Variable", variable] = Requirement("Variable", variable, note)
        values = [f"--from-literal={shlex.quote(k)}={required(v)}" for k, v in variables.items()]
        create = kubectl(f"create secret generic {shlex.quote(name)}", namespace)
        lead = f"Set {listed([*map(code, variables.values())])} in your shell first."
        script = block([" \\\n  ".join([create, *values])])
        self.steps.append(Step(section, "Create the secret", lead, script))
        delete = f"delete {shlex.quote(f'secret/{name}')} --ignore-not-found"
        self.data_removals.append(kubectl(delete, namespace))
        self._settled.add((SECRET, name))

    def _require(self, need: Need, usual: str = "Create it in the namespace first.") -> None:
        kind = _KIND_NAMES.get(need.kind, need.kind)
        note = _OUTSIDE_THE_NAMESPACE.get(need.kind, usual)
        if need.is_for_pulling:
            kind, note = "Pull secret", "Create it with `kubectl create secret docker-registry`."
        self.requirements[need[:2]] = Requirement(kind, need.name, note)

    def _other_model(self, job: str) -> str:
        """What to edit, where the job downloads another checkpoint of the same model."""
        asset = read_asset(self.tree, self._deployed)
        if downloads_the_model(self.tree, job, asset):
            return ""
        loaded = [model.text for model in asset.loaded if model.text.count("/") == 1]
        others = (m for m in inventory(self.tree, job).models if _is_related(m.text, loaded))
        if other := next(others, None):
            return f"First change {code(other.text)} to {code(loaded[0])} (line {other.line})."
        return ""


def _is_related(model: str, loaded: Sequence[str]) -> bool:
    """Whether two checkpoints' names start with the same word, as `Wren-8B` and `Wren-FP8` do."""
    first_words = [
        re.split(r"[-_]", name.partition("/")[2].lower())[0] for name in (model, *loaded)
    ]
    return first_words[0] in first_words[1:]


def _in_a_sentence(kind: str) -> str:
    """`Pull secret` in lower case, but `ConfigMap` as it is."""
    return kind.lower() if kind[1:].islower() else kind
