# Invented for the manual: no such model exists, and nothing here was measured.
id: osprey-coder
title: Osprey Coder
provider: Sample AI
description: An invented model for coding agents.
model: {name: Osprey Coder, hf_id: example/Osprey-Coder, precision: NVFP4}
status: validated
targets:
  - id: disagg-b200
    recommended: true
    hardware: {gpu: B200, count: 16}
    runtime: {framework: trtllm}
    topology: disaggregated
    techniques: [kv-aware-routing]
    workload: {type: agentic, traffic: 64K tokens in and 400 out}
    deploy: {asset: docs/examples/catalog/manifests/osprey-disagg-b200.yaml}
