# Invented for the manual: no such model exists, and nothing here was measured.
id: heron-70b
title: Heron 70B
provider: Example Labs
description: An invented chat model, with invented results.
model: {name: Heron 70B, hf_id: example/Heron-70B-NVFP4, precision: NVFP4}
status: validated
targets:
  - id: agg-b200
    hardware: {gpu: B200, count: 4}
    runtime: {framework: vllm}
    topology: aggregated
    techniques: [kv-aware-routing]
    workload: {type: chat, traffic: 8K tokens in and 1K out}
    deploy: {asset: docs/examples/catalog/manifests/heron-agg-b200.yaml}
    benchmark: {tool: aiperf, asset: docs/examples/catalog/manifests/load-test.yaml}
    expected_performance:
      available: true
      summary: 540 tokens/s per GPU at 70 tokens/s per user.
      points:
        - {concurrency: 8, tokens_per_user: 110, tokens_per_gpu: 210}
        - {concurrency: 32, tokens_per_user: 70, tokens_per_gpu: 540}
        - {concurrency: 96, tokens_per_user: 35, tokens_per_gpu: 790}
  - id: disagg-b200
    recommended: true
    hardware: {gpu: B200, count: 8}
    runtime: {framework: vllm}
    topology: disaggregated
    techniques: [kv-aware-routing]
    workload: {type: chat, traffic: 8K tokens in and 1K out}
    deploy: {asset: docs/examples/catalog/manifests/heron-disagg-b200.yaml}
    benchmark: {tool: aiperf, asset: docs/examples/catalog/manifests/load-test.yaml}
    expected_performance:
      available: true
      summary: 760 tokens/s per GPU at 78 tokens/s per user.
      points:
        - {concurrency: 16, tokens_per_user: 125, tokens_per_gpu: 240}
        - {concurrency: 80, tokens_per_user: 78, tokens_per_gpu: 760}
        - {concurrency: 224, tokens_per_user: 40, tokens_per_gpu: 1080}
  - id: agg-h200
    hf_id: example/Heron-70B-FP8
    precision: FP8
    hardware: {gpu: H200, count: 4}
    runtime: {framework: sglang}
    topology: aggregated
    workload: {type: chat, traffic: 8K tokens in and 1K out}
    deploy: {asset: docs/examples/catalog/manifests/heron-agg-h200.yaml}
    benchmark: {tool: aiperf, asset: docs/examples/catalog/manifests/load-test.yaml}
    expected_performance:
      available: true
      summary: 310 tokens/s per GPU at 41 tokens/s per user.
      points:
        - {concurrency: 8, tokens_per_user: 72, tokens_per_gpu: 135}
        - {concurrency: 32, tokens_per_user: 41, tokens_per_gpu: 310}
        - {concurrency: 64, tokens_per_user: 25, tokens_per_gpu: 385}
