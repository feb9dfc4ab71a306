"""A small invented catalog, and ways to vary it."""

import json
import re
from contextlib import closing
from textwrap import dedent

from repos import CONF, open_project

from sphinx_dynamo.catalog.checks.entries import check_catalogs

INDEX = "catalog/index.yaml"
HERON = "catalog/recipes/heron.yaml"
WREN = "catalog/recipes/wren.yaml"
ROUTING = "catalog/benchmarks/routing.yaml"
AGG, DISAGG = "deploy/agg/deploy.yaml", "deploy/disagg/deploy.yaml"

_FILES = {
    INDEX: """
        schema_version: 1
        recipes:
        - heron
        - wren
        deferred_recipes:
        - stealth
        benchmarks:
        - routing
        """,
    HERON: """
        id: heron
        title: Heron 70B
        provider: nvidia
        model:
          name: Heron
          hf_id: acme/Heron-NVFP4
          precision: NVFP4
        status: validated
        targets:
        - id: agg
          recommended: false
          hardware:
            gpu: B200
            count: 8
          runtime:
            framework: vLLM 0.21.0
            image: example/vllm:1.0
          topology: aggregated
          techniques:
          - kv-routing
          workload:
            type: chat
            traffic: 8K in, 1K out
          deploy:
            asset: deploy/agg/deploy.yaml
          benchmark:
            tool: aiperf
            asset: deploy/agg/perf.yaml
          expected_performance:
            available: true
            summary: 540 tokens/s per GPU
        - id: disagg
          recommended: true
          hf_id: acme/Heron-FP8
          precision: FP8
          hardware: {gpu: H200, count: 20}
          runtime: {framework: sglang}
          topology: disaggregated
          techniques: [nixl]
          workload: {type: agentic}
          deploy: {asset: deploy/disagg/deploy.yaml}
          expected_performance: {available: false, summary: DISOWNED figures}
        related_benchmarks:
        - routing
        maintainer: null
        gaps:
        - PRIVATE note
        """,
    WREN: """
        id: wren
        title: Wren 8B
        provider: qwen
        model: {name: Wren}
        status: experimental
        targets:
        - id: only
          hardware: {gpu: H100/H200, count: 1}
          runtime: {framework: vllm}
          topology: aggregated
          workload: {type: chat}
          deploy: {asset: deploy/wren.sh}
        """,
    "catalog/recipes/stealth.yaml": """
        id: stealth
        title: STEALTH model
        provider: qwen
        model: {name: STEALTH}
        deferred_reason: Not announced
        targets:
        - id: only
          hardware: {gpu: GB300, count: 1}
          runtime: {framework: vllm}
          topology: aggregated
          deploy: {asset: deploy/wren.sh}
        """,
    ROUTING: """
        id: routing
        title: Routing compared
        claim: Routing by cache is faster
        hardware: {gpu: B200, count: 4-16}
        arms:
        - {role: winner, name: Routed, deploy: deploy/agg/deploy.yaml, perf: deploy/agg/perf.yaml}
        results: {available: true, summary: Twice as fast}
        related_recipes: [stealth]
        promotion_candidate: {deferred_recipe_id: stealth, note: STEALTH is next}
        """,
    AGG: """
        apiVersion: nvidia.com/v1alpha1
        kind: DynamoGraphDeployment
        metadata:
          name: heron-agg
        spec:
          services:
            Frontend:
              componentType: frontend
              extraPodSpec:
                mainContainer:
                  image: example/vllm:1.0
                  command: [python3, -m, dynamo.frontend]
                  args: [--router-mode, kv]
            Worker:
              componentType: worker
              envFromSecret: hub-token
              replicas: 2
              resources:
                limits: {gpu: "4"}
              envs:
              - {name: MODEL, value: acme/Heron-NVFP4}
              extraPodSpec:
                nodeSelector:
                  nvidia.com/gpu.product: NVIDIA-B200
                mainContainer:
                  image: example/vllm:1.0
                  command: [/bin/sh, -c]
                  args:
                  - |
                    # --model acme/Commented-Out
                    exec python3 -m dynamo.vllm \\
                      --model "${MODEL}"
        """,
    DISAGG: """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: flags}
        data:
          engine.yaml: |
            model-path: acme/Heron-FP8
            served-model-name: heron-chat
        ---
        apiVersion: nvidia.com/v1beta1
        kind: DynamoGraphDeployment
        metadata: {name: heron-disagg}
        spec:
          components:
          - {name: Gateway, type: frontend}
          - name: first
            type: prefill
            replicas: 3
            podTemplate: &pod
              spec:
                volumes:
                - {name: flags, configMap: {name: flags}}
                - {name: cache, persistentVolumeClaim: {claimName: weights}}
                containers:
                - name: main
                  command: [python3, -m, dynamo.sglang, --config, /etc/flags/engine.yaml]
                  resources: {limits: {nvidia.com/gpu: "4"}}
          - name: second
            type: decode
            multinode: {nodeCount: 2}
            podTemplate: *pod
        """,
    "deploy/agg/perf.yaml": "kind: Job\nmetadata: {name: heron-load}\n",
    "deploy/agg/README.md": "# Notes\n",
    "deploy/wren.sh": "echo wren\n",
}
CATALOG = {path: dedent(text).lstrip("\n") for path, text in _FILES.items()}
SITE = {
    "docs/conf.py": CONF,
    "docs/index.md": "# Home\n\n```{toctree}\nlanding\n```\n",
    "docs/landing.md": "# Recipes\n\n```{recipe-catalog}\n```\n",
}


def edit(repo, path, old, new):
    text = repo.read(path)
    assert old in text, f"{path} lacks {old}"
    repo.write({path: text.replace(old, new, 1).encode()})


def line_of(repo, path, text):
    content = repo.read(path)
    return content.count("\n", 0, content.index(text)) + 1


def findings(repo, uses=()):
    project = open_project(str(repo.root))
    with closing(project.disk.git):
        return check_catalogs(project, uses)


def pages_read(build):
    """Needs a build with `-v`, which gives each page a line."""
    return set(re.findall(r"^reading sources\.\.\. \[.*?\] (\S+)", build.progress, re.M))


def recipe_file(recipe_id, targets, **fields):
    """A recipe of (id, gpu, engine, topology, workload, techniques) targets, all on one script."""
    entries = [
        {
            "id": name,
            "hardware": {"gpu": gpu, "count": 8},
            "runtime": {"framework": engine},
            "topology": topology,
            "workload": {"type": workload},
            "techniques": list(techniques),
            "deploy": {"asset": "deploy/wren.sh"},
        }
        for name, gpu, engine, topology, workload, techniques in targets
    ]
    recipe = {"id": recipe_id, "title": recipe_id.title(), "provider": "meta"}
    return json.dumps({**recipe, "model": {"name": recipe_id}, "targets": entries, **fields})
