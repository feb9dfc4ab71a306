# Invented data.
title: Combining features on Alpha
symmetric: true
default: yes
notes:
  leak: Memory is released only when the request would have ended.
rows:
  split: {label: Split serving}
  images: {label: Image input, cells: {split: experimental}}
  adapters: {label: Adapters, cells: {images: n/a}}
  cancel: {label: Cancellation, default: {status: partial, note: leak}}
