# Invented data.
title: Combining features on Beta
symmetric: true
default: yes
statuses:
  unknown: Untested
  issues: {label: Known issues, symbol: "!", meaning: "works, with open bugs"}
notes:
  batch: Only with a batch size of one.
rows:
  overlap: {label: Overlapped scheduling}
  graphs: {label: Captured graphs}
  chunks: {label: Chunked prefill}
  reuse: {label: Cache reuse}
  split: {label: Split serving, cells: {graphs: issues}}
  window: {label: Sliding window, cells: {reuse: no}}
  experts: {label: Expert parallelism}
  pipeline: {label: Pipeline parallelism, cells: {overlap: no, split: unknown}}
  drafts: {label: Draft decoding, cells: {pipeline: no, window: unknown}}
  trees: {label: Tree drafts, cells: {drafts: n/a, pipeline: no, graphs: issues}}
  grammar: {label: Guided output, cells: {trees: {status: partial, note: batch}}}
  beams: {label: Beam search, cells: {drafts: no, trees: no, grammar: unknown}}
  logits: {label: Logit processors, cells: {overlap: issues}}
  adapters: {label: Adapters, cells: {experts: planned}}
  images: {label: Image input, cells: {chunks: {status: partial, note: batch}}}
  audio: {label: Audio input, default: unknown, cells: {images: yes}}
  offload: {label: Cache offload, default: experimental, cells: {window: no}}
  cancel: {label: Cancellation, cells: {split: issues}}
