# Invented data.
title: Features by model
heading: Model
columns:
  drafts: {label: Draft decoding, note: Needs a matching draft model.}
  reuse: Cache reuse
  split: Split serving
rows:
  larch:
    label: "`LarchForCausalLM`"
    default: yes
    cells: {drafts: {status: yes, text: Tree drafts}}
  maple:
    label: "`MapleMoeForCausalLM`"
    note: Text input only.
    cells:
      drafts: {status: yes, text: N-gram}
      reuse: {status: partial, note: Not with a sliding window.}
      split: unknown
  rowan: {label: "`RowanForEmbedding`", default: n/a, cells: {reuse: no}}
