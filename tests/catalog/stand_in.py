"""Runs a target's blocks in Bash, with a stand-in for kubectl that knows only what they create.

The stand-in reads manifests by itself, so that it does not share the product's mistakes.
"""

import re
import shutil
import subprocess
from pathlib import Path

import yaml

RECORD = r"""
record() {
  local input=
  if [[ " $* " == *" -f - "* ]]; then input="$(cat)"; fi
  { printf '%s\0' "$@"; printf '%s\1' "$input"; } >> "$CALLS"
}
kubectl() {
  record kubectl "$@"
  case "$1 $2" in
    "get "*) echo "from/$3" ;;
    "create namespace") echo "{kind: Namespace, metadata: {name: $3}}" ;;
  esac
}
for program in curl docker bash sbatch scancel; do eval "$program() { record $program \"\$@\"; }"; done
squeue() { echo node-1; }
"""
REFERENCES = {
    "persistentVolumeClaim": ("persistentvolumeclaim", "claimName"),
    "pvcs": ("persistentvolumeclaim", "name"),
    "secretRef": ("secret", "name"),
    "secretKeyRef": ("secret", "name"),
    "secret": ("secret", "secretName"),
    "imagePullSecrets": ("secret", "name"),
    "configMap": ("configmap", "name"),
    "configMapRef": ("configmap", "name"),
    "configMapKeyRef": ("configmap", "name"),
}
BY_NAME = {
    "envFromSecret": "secret",
    "serviceAccountName": "serviceaccount",
    "resourceClaimTemplateName": "resourceclaimtemplate",
}
SUPPLIED = {"Pull secret": "secret", "Volume claim": "persistentvolumeclaim"}


def calls_of(root, instructions):
    """(words, standard input) of each call. Every block gets a shell with only the named variables."""
    log = Path(root).parent / "calls"
    log.write_text("")
    blocks = "".join(f"(\n{step.script}\n)\n" for step in instructions.steps if step.script)
    variables = {r.name: "value" for r in instructions.requirements if r.kind == "Variable"}
    subprocess.run(
        [shutil.which("bash"), "-euo", "pipefail", "-c", RECORD + blocks],
        cwd=root,
        env={"PATH": "/usr/bin:/bin", "CALLS": str(log), **variables},
        stdin=subprocess.DEVNULL,
        check=True,
    )
    rows = (call.split("\0") for call in log.read_text(encoding="utf-8").split("\1")[:-1])
    return [(row[:-1], row[-1]) for row in rows]


def walk(node):
    if isinstance(node, dict):
        for key, value in node.items():
            yield key, value
            yield from walk(value)
    elif isinstance(node, list):
        for item in node:
            yield from walk(item)


class Cluster:
    """Starts empty, but for what the instructions tell the reader to supply."""

    def __init__(self, root, instructions):
        self.root, self.placeholders = Path(root), instructions.placeholders
        self.supplied = {
            (SUPPLIED.get(kind, kind.lower().replace(" ", "")), name)
            for kind, name, _ in instructions.requirements
        }
        self.objects = {}
        """The owner of each (namespace, kind, name): itself, or the object that made it."""
        self.used = {}
        self.namespaces = {"default"}

    def run(self, words, stdin=""):
        def option(name):
            return words[words.index(name) + 1] if name in words else None

        verb, namespace = words[1], option("-n") or "default"
        assert namespace in self.namespaces or self.creates(option("-f"), stdin, namespace), words
        if verb == "create" and words[2] == "secret":
            self.objects[namespace, "secret", words[4]] = (namespace, "secret", words[4])
        elif verb == "apply":
            self.apply(self.documents(option("-f"), stdin), namespace)
        elif verb != "create":
            target = (
                f"from/{option('-f')}" if option("-f") else next(w for w in words[2:] if "/" in w)
            )
            for key in self.named(target, namespace):
                if verb == "delete":
                    self.delete(key)
                else:
                    assert key in self.objects, f"nothing created {key}"

    def creates(self, path, stdin, namespace):
        return path and any(d["metadata"]["name"] == namespace for d in self.documents(path, stdin))

    def documents(self, path, stdin=""):
        folder = self.root / path
        files = sorted(folder.glob("*.yaml")) if folder.is_dir() else [folder]
        text = (
            stdin if path == "-" else "\n---\n".join(f.read_text(encoding="utf-8") for f in files)
        )
        for placeholder in sorted(self.placeholders, key=lambda found: -len(found.text)):
            if path == "-" or placeholder.path.startswith(path):
                value = (
                    "default"
                    if "namespace" in placeholder.text
                    else re.sub(r"\W|your", "", placeholder.text)
                )
                text = text.replace(placeholder.text, value)
        return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document]

    def named(self, target, namespace):
        kind, _, name = target.partition("/")
        if kind != "from":
            return [(namespace, {"svc": "service"}.get(kind, kind), name)]
        return [(namespace, d["kind"].lower(), d["metadata"]["name"]) for d in self.documents(name)]

    def apply(self, documents, namespace):
        keys = [(namespace, d["kind"].lower(), d["metadata"]["name"]) for d in documents]
        for key, document in zip(keys, documents, strict=True):
            assert document["metadata"].get("namespace", namespace) == namespace, key
            if key[1] == "namespace":
                self.namespaces.add(key[2])
                continue
            assert key[1] not in ("job", "pod") or key not in self.objects, f"{key} is immutable"
            self.objects[key] = key
            spec = document.get("spec", {})
            if key[1] == "computedomain":
                self.objects[
                    namespace,
                    "resourceclaimtemplate",
                    spec["channel"]["resourceClaimTemplate"]["name"],
                ] = key
            if key[1] == "dynamographdeployment":
                for name in spec.get("services") or [c["name"] for c in spec["components"]]:
                    self.objects[
                        namespace, "service", f"{key[2]}-{name}".lower().replace(".", "-")
                    ] = key
        for key, document in zip(keys, documents, strict=True):
            self.used[key] = [(namespace, *need) for need in self.needs(document)]
            for need in self.used[key]:
                assert need in self.objects or need[1:] in self.supplied, f"{key} needs {need}"

    def needs(self, document):
        for key, value in walk(document):
            if key in ("name", "namespace", "image", "storageClassName", "nodeSelector"):
                assert not re.search(r"<|\$\{|your-", str(value)), (
                    f"nothing said to fill in {value}"
                )
            if key in BY_NAME:
                yield BY_NAME[key], value
            elif key == "value" and document["kind"] == "Job":
                yield from (
                    ("service", host) for host in re.findall(r"[\w-]+-frontend", str(value))
                )
            elif key in REFERENCES:
                kind, field = REFERENCES[key]
                for item in value if isinstance(value, list) else [value]:
                    if not item.get("optional") and not item.get("create"):
                        yield kind, item[field]

    def delete(self, key):
        users = [user for user, needs in self.used.items() if key in needs and user in self.objects]
        assert key[1] != "persistentvolumeclaim" or not users, f"{users} still mount {key}"
        self.objects = {other: owner for other, owner in self.objects.items() if owner != key}


def follow(root, instructions):
    """Run every step, and the benchmark twice. Fails unless they work and leave nothing behind."""
    steps = list(instructions.steps)
    measuring = [n for n, step in enumerate(steps) if step.title == "Run the benchmark"]
    for number in measuring:
        steps.insert(number, steps[number])
    cluster, calls = Cluster(root, instructions), calls_of(root, instructions._replace(steps=steps))
    for words, stdin in calls:
        if words[0] == "kubectl":
            cluster.run(words, stdin)
    assert cluster.objects == {}
    return [" ".join(words) for words, _ in calls]
