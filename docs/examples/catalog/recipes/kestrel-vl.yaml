# Invented for the manual: no such model exists, and nothing here was measured.
id: kestrel-vl
title: Kestrel VL
provider: Sample AI
description: An invented model that reads images.
model: {name: Kestrel VL, hf_id: example/Kestrel-VL, precision: FP8}
status: experimental
targets:
  - id: agg-h200
    recommended: true
    hardware: {gpu: H200, count: 2}
    runtime: {framework: sglang}
    topology: aggregated
    workload: {type: multimodal, traffic: One image a request}
    deploy: {asset: docs/examples/catalog/manifests/kestrel-agg-h200.yaml}
