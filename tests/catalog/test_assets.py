"""What each reader makes of an asset. None stands for unknown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repos import Repo, open_project

from sphinx_dynamo.catalog.assets.needs import inventory
from sphinx_dynamo.catalog.assets.reading import read_asset


def pod(gpus=2, command="[vllm, serve, a/M]", image="engine:1", more=""):
    container = f"{{name: main, image: '{image}', command: {command}, resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}}}"
    return f"{{spec: {{containers: [{container}{more}]}}}}"


def manifest(kind, spec, name="m"):
    return f"apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n"


def compose(*services):
    return "services:\n" + "".join(
        f"  s{n}: {{image: vllm/vllm-openai, {s}}}\n" for n, s in enumerate(services)
    )


def devices(request):
    return f"command: --model a/M, deploy: {{resources: {{reservations: {{devices: [{{capabilities: [gpu], {request}}}]}}}}}}"


DEPLOYMENT = manifest("Deployment", f"replicas: 3, template: {pod()}")
GROUP = "replicas: 2, leaderWorkerTemplate: {size: 3, %s}"
# The file's suffix and text; its GPUs, model and engine.
ASSETS = [
    ("yaml", DEPLOYMENT, 6, "a/M", "vllm"),
    ("yaml", manifest("StatefulSet", f"template: {pod(command='[sh, -c, python -m sglang.launch_server --model-path a/M]')}"), 2, "a/M", "sglang"),
    ("yaml", manifest("Job", f"parallelism: 4, completions: 2, template: {pod(command='[torchrun, t.py, --model, a/M]')}"), 4, "a/M", None),
    ("yaml", manifest("LeaderWorkerSet", GROUP % f"workerTemplate: {pod()}"), 12, "a/M", "vllm"),
    ("yaml", manifest("LeaderWorkerSet", GROUP % f"workerTemplate: {pod(4, '[ray, start]')}, leaderTemplate: {pod(1)}"), 18, "a/M", "vllm"),
    ("yaml", DEPLOYMENT + "---\n" + manifest("Deployment", f"template: {pod(0, '[ui, --model, b/N]')}", "ui"), 6, "a/M", "vllm"),
    ("yaml", DEPLOYMENT + "---\n" + manifest("DaemonSet", f"template: {pod()}", "each"), None, "a/M", "vllm"),
    ("yaml", manifest("RayCluster", f"groups: [{{replicas: 2, template: {pod()}}}]"), None, "a/M", "vllm"),
    ("yaml", DEPLOYMENT.replace("3", "$N"), None, "a/M", "vllm"),
    ("yaml", DEPLOYMENT.replace("3", "{{ .Values.n }}"), None, None, None),
    ("sh", "vllm serve a/M", 1, "a/M", "vllm"),
    ("sh", 'TP=${TP:-4}\nARGS=(-tp "$TP")\nARGS+=(--pipeline_parallel_size=2)\nexec vllm serve "${1:-a/M}" "${ARGS[@]}" "$@"', 8, "a/M", "vllm"),
    ("sh", "M=a/M\nwhile [ $1 ]; do case $1 in --model) M=$2; shift;; esac; done\nvllm serve $M -dp 2", 2, "a/M", "vllm"),
    ("sh", "TP=2\nif big; then TP=8; fi\nvllm serve a/M -tp $TP", None, "a/M", "vllm"),
    ("sh", "A=()\n[ $BIG ] && A+=(-tp 8)\nvllm serve a/M ${A[@]}", None, "a/M", "vllm"),
    ("sh", "vllm serve a/M --trust-remote-code $MORE", None, "a/M", "vllm"),
    ("sh", "vllm serve a/M -tp $(pick --tp 8)", None, "a/M", "vllm"),
    ("sh", "vllm serve --config engine.yaml", None, None, "vllm"),
    ("sh", "# vllm serve b/N\necho vllm serve b/N\npython3 -m sglang.launch_server --model-path a/M --tp 4 --dp 2", 8, "a/M", "sglang"),
    ("sh", "sglang serve --model-path a/M --tp 8 --dp 8 --enable-dp-attention", 8, "a/M", "sglang"),
    ("sh", "trtllm-serve serve a/M --tp_size 4 --ep_size 4 --pp_size 2", 8, "a/M", "trtllm"),
    ("sh", "trtllm-serve a/M --extra_llm_api_options more.yaml", None, "a/M", "trtllm"),
    ("sh", "CUDA_VISIBLE_DEVICES=0 vllm serve a/M &\nexport CUDA_VISIBLE_DEVICES=1,2\nvllm serve a/M -tp 2", 3, "a/M", "vllm"),
    ("sh", "vllm serve a/M &\nvllm serve a/M", None, "a/M", "vllm"),
    ("sh", "for p in 1 2; do vllm serve a/M & done", None, "a/M", "vllm"),
    ("sh", 'serve() { vllm serve "${1:-b/N}"; }\nserve a/M', None, None, "vllm"),
    ("sh", "sudo docker run --rm -it --gpus all -v a:b vllm/vllm-openai:v1 --model a/M -tp 2", 2, "a/M", "vllm"),
    ("sh", "docker run --gpus '\"device=0,1,2\"' -e M=a/M img bash -c 'trtllm-serve $M'", 3, "a/M", "trtllm"),
    ("sh", "docker run --gpus=4 trainer:1", 4, None, None),
    ("sbatch", "#!/bin/bash\n#SBATCH -N 2 --gres=gpu:h100:4\nsrun vllm serve a/M\n#SBATCH -N 9", 8, "a/M", "vllm"),
    ("sh", "#SBATCH --nodes 2\n#SBATCH --ntasks-per-node=4  # each\n#SBATCH --gpus-per-task=1\nsrun train", 8, None, None),
    ("sub", "#!/bin/sh\n#SBATCH --gpus=16\nsrun train", 16, None, None),
    ("sbatch", "#SBATCH --nodes=2-4\n#SBATCH --gpus-per-node=8\ntrain", None, None, None),
    ("sbatch", "#SBATCH --nodes=2\n#SBATCH --exclusive\nsrun vllm serve a/M", None, "a/M", "vllm"),
    ("yaml", compose(devices("count: 4"), "command: ui"), 4, "a/M", "vllm"),
    ("yaml", compose(devices("device_ids: ['0', '1']"), devices("device_ids: ['2']")), 3, "a/M", "vllm"),
    ("yaml", compose(devices("count: 1"), devices("count: 1")), None, "a/M", "vllm"),
    ("yaml", compose(devices("count: 2"), devices("count: 8") + ", profiles: [big]"), 2, "a/M", "vllm"),
    ("yaml", compose("gpus: all, command: '${M:-a/M} -tp 2'"), 2, "a/M", "vllm"),
    ("yaml", compose("gpus: all, environment: [M=a/M], entrypoint: [sh, -c, vllm serve $$M]"), 1, "a/M", "vllm"),
    ("yaml", "trainer: {devices: 8}\n", None, None, None),
]  # fmt: skip


def known(facts):
    return next((fact.text for fact in facts if fact.is_known), None)


def read(repo, path):
    return read_asset(open_project(str(repo.root)).tree, path)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("assets"), git=False).write({"sphinx-dynamo.toml": ""})


@pytest.mark.parametrize(("suffix", "text", "gpus", "model", "engine"), ASSETS)
def test_an_asset(shared, suffix, text, gpus, model, engine):
    path = f"asset.{suffix}"
    asset = read(shared.write({path: text.encode()}), path)
    assert (known(asset.gpus), known(asset.loaded), known(asset.engines)) == (
        gpus and str(gpus),
        model,
        engine,
    )
    assert (
        read(shared.write({path: ("\ufeff" + text.replace("\n", "\r\n")).encode()}), path) == asset
    )


def test_only_the_workers_image_counts(shared):
    text = manifest("Deployment", f"template: {pod(more=', {name: proxy, image: envoy}')}")
    assert [image.text for image in read(shared.write({"a.yaml": text}), "a.yaml").images] == [
        "engine:1"
    ]


def test_an_env_file_is_read_only_if_it_is_not_private(repo):
    repo.write({"c.yaml": compose("gpus: all, command: '--model ${M}'"), ".env": "M=a/M\n"})
    assert known(read(repo, "c.yaml").loaded) == "a/M"
    asset = read(repo.write({".gitignore": ".env\n"}), "c.yaml")
    assert (known(asset.loaded), asset.variables) == (None, ("M",))


BASE = {
    "base/kustomization.yaml": "resources: [d.yaml]\nconfigMapGenerator: [{name: c, literals: [M=a/M, N=5]}]\n",
    "base/d.yaml": DEPLOYMENT.replace("a/M]", "$(M)], envFrom: [{configMapRef: {name: c}}]"),
    "overlay/more.yaml": manifest("Deployment", "template: {spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: 4}}}]}}"),
    "part/kustomization.yaml": "kind: Component\nreplicas: [{name: m, count: 7}]\n",
}  # fmt: skip
# What the overlay adds; the GPUs with their file, the model, the image and the name.
OVERLAYS = [
    ("", "6 base/d.yaml a/M engine:1 m"),
    ("replicas: [{name: m, count: 1}]\nnamePrefix: x-", "2 overlay/kustomization.yaml a/M engine:1 x-m"),
    ("patches: [{path: more.yaml}]\nimages: [{name: engine, newTag: '2'}]", "12 base/d.yaml a/M engine:2 m"),
    ("patches:\n- target: {kind: Deployment, name: 'm.*'}\n  patch: '[{op: replace, path: /spec/replicas, value: 4}]'", "8 overlay/kustomization.yaml a/M engine:1 m"),
    ("configMapGenerator: [{name: c, behavior: merge, literals: [M=b/N]}]", "6 base/d.yaml b/N engine:1 m"),
    ("components: [../part]", "14 part/kustomization.yaml a/M engine:1 m"),
    ("replacements: [{source: {name: c, fieldPath: data.N}, targets: [{select: {kind: Deployment}, fieldPaths: [spec.replicas]}]}]", "10 base/kustomization.yaml a/M engine:1 m"),
    ("transformers: [t.yaml]", "uses transformers, which only kustomize can work out"),
    ("bases: [https://example.org/base]", "includes https://example.org/base, which is not in the repository"),
    ("bases: [.]", "includes overlay, which cannot be read here"),
]  # fmt: skip


@pytest.mark.parametrize(("lines", "expected"), OVERLAYS)
def test_a_kustomize_overlay(shared, lines, expected):
    asset = read(
        shared.write({**BASE, "overlay/kustomization.yaml": f"resources: [../base]\n{lines}\n"}),
        "overlay",
    )
    summary = (
        asset.unread
        or f"{known(asset.gpus)} {asset.gpus[0].path} {known(asset.loaded)} {known(asset.images)} {asset.name}"
    )
    assert summary == expected


def test_placeholders_are_those_for_the_reader(shared):
    command = "[sh, -c, 'serve ${MODEL} --stop <think> --key <your-key>'], env: [{name: P, value: '${P}:/lib'}, {name: T, value: $TOKEN}]"
    text = "# <a comment>\n" + manifest(
        "Deployment", f"template: {pod(command=command, image='<registry>/e:${TAG}')}"
    )
    found = inventory(open_project(str(shared.write({"a.yaml": text}).root)).tree, "a.yaml")
    assert [fact.text for fact in found.placeholders] == [
        "<registry>",
        "${TAG}",
        "<your-key>",
        "$TOKEN",
    ]


@settings(max_examples=60, deadline=None)
@given(st.data())
def test_no_damage_to_an_asset_is_a_crash(shared, data):
    overlays = [
        ("overlay/kustomization.yaml", f"resources: [../base]\n{lines}\n") for lines, _ in OVERLAYS
    ]
    path, text = data.draw(st.sampled_from([(f"a.{row[0]}", row[1]) for row in ASSETS] + overlays))
    words = text.split(" ")
    junk = data.draw(
        st.sampled_from(["", "[],", "{},", "x,", "0", "-1", "'',", "$X", "²", "[[a]]", "~,", "-"])
    )
    words[data.draw(st.integers(0, len(words) - 1))] = junk
    tree = open_project(str(shared.write({**BASE, path: " ".join(words).encode()}).root)).tree
    assert all(fact.text.isdecimal() for fact in read_asset(tree, path).gpus)
    assert all(need.name for need in inventory(tree, path).needs)
