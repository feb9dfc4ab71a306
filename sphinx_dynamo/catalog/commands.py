"""The shell commands that deploy, try and measure a target, made from its manifests' own names."""

import json
import re
import shlex

from sphinx_dynamo.catalog.assets.manifest import GRAPH_KIND, Manifest, read_manifest
from sphinx_dynamo.model import paths
from sphinx_dynamo.project import Project

PORT = 8000
"""Dynamo's operator gives every frontend service this port."""

_NAMESPACE = re.compile(r"[a-z0-9][a-z0-9-]*")
_READERS_NAMESPACE = '"$NAMESPACE"'
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml")
_WAITS = {GRAPH_KIND: "Ready", "Job": "Complete", "Pod": "Ready"}


def lead(project: Project, asset: str) -> str:
    """The sentence before the commands that apply an asset."""
    manifest = read_manifest(project.tree, asset)
    is_sound = not manifest.namespace or _NAMESPACE.fullmatch(manifest.namespace)
    if is_sound and all(image.is_known for image in manifest.images):
        return "From the root of the repository:"
    return "Fill in the manifest's placeholders. Then, from the root of the repository:"


def script(lines: list[str]) -> str:
    """The lines, after one that sets the namespace unless the reader has."""
    needs_namespace = any(line.endswith(_READERS_NAMESPACE) for line in lines)
    return "\n".join(['export NAMESPACE="${NAMESPACE:-default}"'] * needs_namespace + lines)


def apply(project: Project, asset: str) -> list[str]:
    """Apply an asset and wait for it. Nothing, if it is not for Kubernetes."""
    path, manifest = paths.join("", asset), read_manifest(project.tree, asset)
    folder = paths.parent(path) if paths.name(path) in _KUSTOMIZATIONS else path
    if asset and any(project.tree.kind(paths.join(folder, name)) for name in _KUSTOMIZATIONS):
        return [_kubectl(Manifest(), "apply", "-k", _argument(folder))]
    if not manifest.kind:
        return []
    lines = [_kubectl(manifest, "apply", "-f", _argument(path))]
    if manifest.name and manifest.kind in _WAITS:
        condition = f"--for=condition={_WAITS[manifest.kind]}"
        lines.append(_kubectl(manifest, "wait", condition, _resource(manifest), "--timeout=2h"))
    return lines


def smoke_test(manifest: Manifest) -> list[str]:
    """Forward the frontend's port; then, in a second terminal, ask for the served model."""
    if not manifest.frontend:
        return []
    forward = _kubectl(manifest, "port-forward", f"svc/{manifest.frontend}", f"{PORT}:{PORT}")
    address, model = f"http://localhost:{PORT}/v1", manifest.model_to_request
    if model is None:
        return [forward, f"curl {address}/models"]
    message = {"role": "user", "content": "Say hello."}
    body = json.dumps({"model": model, "messages": [message], "max_tokens": 64})
    request = [
        f"curl {address}/chat/completions",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return [forward, " \\\n  ".join(request)]


def measure(project: Project, asset: str) -> list[str]:
    lines, manifest = apply(project, asset), read_manifest(project.tree, asset)
    if manifest.name and manifest.kind in ("Job", "Pod"):
        follow = ["--follow"] * (manifest.kind == "Pod")
        lines.append(_kubectl(manifest, "logs", *follow, _resource(manifest)))
    return lines


def _kubectl(manifest: Manifest, *arguments: str) -> str:
    is_fixed = _NAMESPACE.fullmatch(manifest.namespace)
    namespace = manifest.namespace if is_fixed else _READERS_NAMESPACE
    return f"kubectl {shlex.join(arguments)} -n {namespace}"


def _resource(manifest: Manifest) -> str:
    return f"{manifest.kind.lower()}/{manifest.name}"


def _argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") or not path else path
