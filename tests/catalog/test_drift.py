"""A target against its manifest: each false claim is found, and nothing unknown is."""

import time

import pytest
from catalog.samples import AGG, DISAGG, HERON, ROUTING, edit, findings, line_of

KV = "          args: [--router-mode, kv]\n"
FRONTEND = "          command: [python3, -m, dynamo.frontend]\n" + KV
MODEL = '--model "${MODEL}"'
SELECTOR = "nodeSelector:\n          nvidia.com/gpu.product: NVIDIA-B200"
AFFINITY = (
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
    "[{matchExpressions: [{key: nvidia.com/gpu.product, operator: %s, values: [%s]}]}]}}}"
)

# The file, the text replaced, its replacement, and the message.
FALSE_CLAIMS = [
    (HERON, "count: 8", "count: 4", f"agg: hardware.count is 4, but {AGG}:17 needs 8 (Worker: 2 replicas × 4 GPUs)"),
    (HERON, "count: 20", "count: 16", f"disagg: hardware.count is 16, but {DISAGG}:17 needs 20 (first: 3 replicas × 4 GPUs, second: 1 replica × 2 nodes × 4 GPUs)"),
    (HERON, "gpu: B200", "gpu: GB200", f"agg: hardware.gpu is GB200, but {AGG}:24 selects NVIDIA-B200"),
    (AGG, SELECTOR, AFFINITY % ("In", "NVIDIA-H100-80GB-HBM3"), f"agg: hardware.gpu is B200, but {AGG}:23 selects NVIDIA-H100-80GB-HBM3"),
    (HERON, "Heron-NVFP4", "Heron", f"agg: model.hf_id is acme/Heron, but {AGG}:21 serves acme/Heron-NVFP4; a target may state its own hf_id"),
    (HERON, "Heron-FP8", "Heron-BF16", f"disagg: hf_id is acme/Heron-BF16, but {DISAGG}:6 serves acme/Heron-FP8"),
    (AGG, MODEL, "--model /weights --served-model-name acme/Wren", f"agg: model.hf_id is acme/Heron-NVFP4, but {AGG}:32 serves acme/Wren; a target may state its own hf_id"),
    (HERON, "topology: aggregated", "topology: disaggregated", f"agg: topology is disaggregated, but {AGG}:15 is aggregated: it has no prefill worker"),
    (AGG, MODEL, MODEL + " --disaggregation-mode=prefill", f"agg: topology is aggregated, but {AGG}:32 is disaggregated: it has a prefill worker"),
    (HERON, "vLLM 0.21.0", "TRT-LLM", f"agg: runtime.framework is TRT-LLM, but {AGG}:31 runs vllm"),
    (AGG, "mode, kv", "mode, round-robin", f"agg: techniques lists kv-routing, but {AGG}:13 sets the router mode round-robin; KV routing needs kv"),
    (HERON, "[nixl]", "[kv-aware-routing]", f"disagg: techniques lists kv-aware-routing, but {DISAGG}:14 sets no router mode; KV routing needs kv"),
    (AGG, FRONTEND, "          args: [python3 -m dynamo.frontend # --router-mode kv\n            ]\n", f"agg: techniques lists kv-routing, but {AGG}:8 sets no router mode; KV routing needs kv"),
    (HERON, "vllm:1.0", "vllm:0.9", f"agg: runtime.image is example/vllm:0.9, but {AGG}:26 runs example/vllm:1.0"),
]  # fmt: skip

TRUE_OR_UNKNOWN = [
    (AGG, "replicas: 2", "replicas: ${REPLICAS}"),
    (AGG, 'limits: {gpu: "4"}', "claims: [{name: gpus}]"),
    (AGG, "limits:", "requests:"),
    (AGG, "spec:\n  services:", "spec:\n  services:\n    Spare: {replicas: 0, subComponentType: prefill}"),
    (AGG, "value: acme/Heron-NVFP4", "valueFrom: {secretKeyRef: {name: a, key: b}}"),
    (AGG, MODEL, "--model $(cat /run/model)"),
    (AGG, MODEL, "--model $(MODEL)"),
    (AGG, MODEL, '--model "${OTHER:-acme/Heron-NVFP4}"'),
    (AGG, MODEL, "--model=/cache/models--acme--Heron-NVFP4/snapshots/1"),
    (AGG, MODEL, "--model /weights --served-model-name acme/Heron"),
    (AGG, MODEL, "--model acme/Other --served-model-name acme/heron-nvfp4"),
    (AGG, MODEL, MODEL + " --disaggregation-mode prefill_and_decode"),
    (AGG, "# --model acme/Commented-Out", 'if [ -n "$SMALL" ]; then MODEL=a/b; else MODEL=c/d; fi'),
    (AGG, "# --model acme/Commented-Out", '[ -z "$SMALL" ] || MODEL=acme/Small'),
    (AGG, "componentType: worker", "componentType: worker\n      subComponentType: decode"),
    (AGG, KV, "          env: [{name: DYN_ROUTER_MODE, value: kv}]\n"),
    (AGG, KV, "          envFrom: [{configMapRef: {name: elsewhere}}]\n"),
    (AGG, KV, "          args: [$(EXTRA_ARGUMENTS)]\n"),
    (AGG, FRONTEND, "          args: [DYN_ROUTER_MODE=kv python3 -m dynamo.frontend]\n"),
    (AGG, FRONTEND, "          command: [/opt/start.sh]\n"),
    (AGG, FRONTEND, "    Picker: {componentType: epp}\n"),
    (AGG, SELECTOR, AFFINITY % ("NotIn", "NVIDIA-H200")),
    (AGG, SELECTOR, AFFINITY % ("In", "NVIDIA-H200, NVIDIA-B200")),
    (AGG, "NVIDIA-B200", "${GPU}"),
    (AGG, "metadata:", "{{- if .Values.on }}\nmetadata:"),
    (AGG, "kind: DynamoGraphDeployment", "kind: Deployment"),
    (HERON, "gpu: B200", "gpu: Blackwell"),
    (HERON, "gpu: B200", "gpu: B100 or B200"),
    (HERON, "acme/Heron-NVFP4", "acme/Heron-X (B200) / acme/Heron-Y (H200)"),
    (HERON, "example/vllm:1.0", "built from the Dockerfile"),
    (HERON, "example/vllm:1.0", "example/vllm:1.0@sha256:abc"),
    (HERON, "vLLM 0.21.0", "dynamo+vllm"),
    (HERON, "  - kv-routing\n", "  - prefix-caching\n"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "old", "new", "message"), FALSE_CLAIMS)
def test_a_false_claim(catalog, path, old, new, message):
    edit(catalog, ROUTING, "hardware: {gpu: B200, count: 4-16}\n", "")  # it shares the manifest
    edit(catalog, path, old, new)
    [finding] = findings(catalog)
    assert (finding.rule, finding.path) == ("catalog-drift", HERON)
    assert finding.message == f"target {message}"
    line = catalog.read(HERON).split("\n")[finding.line - 1]
    assert line[finding.column - 1 :].startswith(finding.target)


@pytest.mark.parametrize(("path", "old", "new"), TRUE_OR_UNKNOWN)
def test_no_false_alarm(catalog, path, old, new):
    edit(catalog, path, old, new)
    assert findings(catalog) == []


@pytest.mark.parametrize(
    ("hardware", "messages"),
    [
        ("B200, count: 8", []),
        ("H100/B200, count: 8 – 16", []),
        ("any recent one, count: 16-4", []),
        ("B200, count: 4", [f"count is 4, but {AGG}:17 needs 8 (Worker: 2 replicas × 4 GPUs)"]),
        ("B200, count: 9-16", [f"count is 9-16, but {AGG}:17 needs 8 (Worker: 2 replicas × 4 GPUs)"]),
        ("H100, count: 8", [f"gpu is H100, but {AGG}:24 selects NVIDIA-B200"]),
    ],
)  # fmt: skip
def test_a_benchmarks_hardware_holds_for_its_arms(catalog, hardware, messages):
    edit(catalog, ROUTING, "B200, count: 4-16", hardware)
    assert [(f.rule, f.path, f.message) for f in findings(catalog)] == [
        ("catalog-drift", ROUTING, f"arm Routed: hardware.{message}") for message in messages
    ]


def test_a_broken_manifest_does_not_pass_in_silence(catalog):
    edit(catalog, AGG, "  name: heron-agg", "\tname: heron-agg")
    arm, finding = findings(catalog)
    assert arm.message.startswith(f"arm Routed is not checked: {AGG}:4 has bad YAML")
    assert finding[:3] == ("yaml-suspect", HERON, line_of(catalog, HERON, AGG))
    assert finding.message.startswith(f"target agg is not checked: {AGG}:4 has bad YAML")


def test_old_line_ends_do_not_make_a_manifest_empty(catalog):
    catalog.write({AGG: ("# Licence\n" + catalog.read(AGG)).replace("\n", "\r").encode()})
    assert findings(catalog) == []


def test_a_declared_alias_is_held_to_the_manifest(catalog):
    edit(catalog, "catalog/index.yaml", "recipes:", "aliases: {gpu: {big one: H200}}\nrecipes:")
    edit(catalog, HERON, "gpu: B200", "gpu: Big One")
    [finding] = findings(catalog)
    assert finding[:3] == ("catalog-drift", HERON, line_of(catalog, HERON, "Big One"))


@pytest.mark.parametrize(
    "script",
    [
        "A=$B$B$B$B$B$B$B$B B=$A$A$A$A$A$A$A$A " + "$A " * 5000,
        "".join(f"V{n}=$V{n}x " for n in range(10_000)),
        "--flag " * 20_000,
        "${" * 50_000,
        "x=\"' " * 20_000,
        "dynamo.vllm " * 10_000,
        "".join(f"--served-model-name m{n} " for n in range(5000)),
    ],
    ids=range(7),
)
def test_a_long_script_is_read_quickly(catalog, script):
    edit(catalog, AGG, "# --model acme/Commented-Out", script)
    findings(catalog)
    start = time.process_time()
    assert findings(catalog) == []
    assert time.process_time() - start < 1.5
