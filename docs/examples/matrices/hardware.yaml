# Invented data.
title: Features by hardware
heading: Feature
columns:
  g1: {label: First-generation GPU, short: G1}
  g2: {label: Second-generation GPU, short: G2}
  g3: {label: Third-generation GPU, short: G3}
  x86: {label: x86 processor, short: x86}
  arm: {label: Arm processor, short: Arm}
  npu: {label: Neural processor, short: NPU}
default: yes
rows:
  chunks:
    label: Chunked prefill
    cells: {g1: {status: no, link: "https://example.org/issues/27"}}
  graphs: {label: Captured graphs, cells: {x86: n/a, arm: n/a, npu: unknown}}
  adapters:
    label: Adapters
    cells: {arm: {status: planned, link: "https://example.org/issues/48"}, npu: unknown}
