# Invented data.
title: Features by engine
heading: Feature
columns: {alpha: Alpha, beta: Beta, gamma: Gamma}
rows:
  routing: {label: Cache-aware routing, link: ../../matrices.md#cells, default: yes}
  adapters:
    label: Adapters
    cells:
      alpha: {status: yes, since: 1.10}
      beta: {status: planned, link: "https://example.org/issues/12"}
      gamma: no
  drafting:
    label: Draft decoding
    default: unknown
    cells:
      alpha: {status: partial, note: "Greedy only, see [notes](../../matrices.md#notes)."}
  offload:
    label: Cache offload
    cells:
      alpha: {status: experimental, note: Needs a local disk.}
      beta: yes
      gamma: n/a
