# Invented for the manual: no such model exists, and nothing here was measured.
id: wren-8b
title: Wren 8B
provider: Example Labs
description: An invented small model for one GPU.
model: {name: Wren 8B, hf_id: example/Wren-8B, precision: BF16}
status: validated
targets:
  - id: agg-h100
    recommended: true
    hardware: {gpu: H100, count: 1}
    runtime: {framework: vllm}
    topology: aggregated
    workload: {type: chat, traffic: 8K tokens in and 1K out}
    deploy: {asset: docs/examples/catalog/manifests/wren-agg-h100.yaml}
