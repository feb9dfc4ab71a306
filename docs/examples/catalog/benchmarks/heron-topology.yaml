# Invented for the manual: no such model exists, and nothing here was measured.
id: heron-topology
title: Heron 70B, aggregated and disaggregated
claim: In this invented test, separate prefill workers raise throughput per GPU by 40%.
subtype: topology
model: {name: Heron 70B}
hardware: {gpu: B200, count: 4-8}
traffic: 8K tokens in and 1K out
arms:
  - role: baseline
    name: Aggregated
    deploy: docs/examples/catalog/manifests/heron-agg-b200.yaml
    perf: docs/examples/catalog/manifests/load-test.yaml
  - role: winner
    name: Disaggregated
    deploy: docs/examples/catalog/manifests/heron-disagg-b200.yaml
    perf: docs/examples/catalog/manifests/load-test.yaml
results: {available: true, summary: 760 against 540 tokens/s per GPU.}
related_recipes: [heron-70b]
