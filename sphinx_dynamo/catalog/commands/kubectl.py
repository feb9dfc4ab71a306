"""The `kubectl` lines that apply an asset, wait for it and delete it."""

import re
import shlex

from sphinx_dynamo.catalog.assets.kustomize import kustomization_in
from sphinx_dynamo.catalog.assets.needs import Resource, inventory
from sphinx_dynamo.catalog.assets.objects import GRAPH_KIND
from sphinx_dynamo.catalog.assets.reading import asset_path, read_asset
from sphinx_dynamo.catalog.commands.steps import path_argument
from sphinx_dynamo.workspace.tree import Tree

_TIMEOUT = "--timeout=2h"
_CONDITIONS = {
    GRAPH_KIND: "Ready",
    "Deployment": "Available",
    "LeaderWorkerSet": "Available",
    "Job": "Complete",
    "Pod": "Ready",
}


def kubectl(arguments: str, namespace: str) -> str:
    """A line for a namespace; "" is the reader's."""
    return f"""kubectl {arguments} -n {shlex.quote(namespace) if namespace else '"$NAMESPACE"'}"""


class Manifests:
    """A file, a folder of manifests or a kustomize folder."""

    def __init__(self, tree: Tree, written: str, namespace: str = "") -> None:
        """`namespace` is for objects that fix none."""
        self.written, self.path = written, asset_path(tree, written)
        self.asset, self.inventory = read_asset(tree, written), inventory(tree, written)
        self.namespace = next(iter(self.inventory.namespaces), namespace)
        unread = (
            kustomization_in(tree, self.path) if self.asset.unread and self.asset.format else None
        )
        self._sets_own_namespaces = len(self.inventory.namespaces) > 1 or bool(
            unread and re.search(rb"(?m)^namespace:", tree.read_bytes(unread))
        )
        flag = "-k" if self.asset.format == "kustomize" else "-f"
        self._files = f"{flag} {path_argument(self.path)}"

    @property
    def jobs(self) -> list[Resource]:
        return [item for item in self.inventory.resources if item.kind in ("Job", "Pod")]

    def apply(self, edit: str = "") -> str:
        """`edit` is a sed script to pass a file through."""
        if edit:
            source = f"sed {shlex.quote(edit)} {path_argument(self.path)}"
            return f"{source} | {self._on_all('apply -f -')}"
        return self._on_all(f"apply {self._files}")

    def delete(self) -> str:
        return self._on_all(f"delete {self._files} --ignore-not-found")

    def waits(self, serves: bool = False) -> list[str]:
        """Claims are not waited for: many are bound only when a pod mounts them."""
        lines = []
        for item in self.inventory.resources:
            if item.kind == "Job" and serves:  # it never completes
                wait = "wait '--for=jsonpath={.status.ready}=" + f"{item.pods}'"
            elif item.kind in _CONDITIONS:
                wait = f"wait --for=condition={_CONDITIONS[item.kind]}"
            elif item.kind in ("StatefulSet", "DaemonSet"):
                wait = "rollout status"
            else:
                continue
            lines.append(self.on(item, wait, _TIMEOUT))
        return list(filter(None, lines))

    def on(self, item: Resource, verb: str, *options: str) -> str:
        """A command on one object. Empty if the object cannot be named."""
        namespace = item.namespace or self.namespace
        if item.name:
            name = shlex.quote(f"{item.kind.lower()}/{item.name}")
        elif len(self.inventory.resources) == 1:
            name = f'"$({kubectl(f"get {self._files} -o name", namespace)})"'
        else:
            return ""
        return kubectl(" ".join([verb, name, *options]), namespace)

    def _on_all(self, arguments: str) -> str:
        """kubectl refuses an object whose own namespace is not the one that it is given."""
        if self._sets_own_namespaces:
            return f"kubectl {arguments}"
        return kubectl(arguments, self.namespace)
