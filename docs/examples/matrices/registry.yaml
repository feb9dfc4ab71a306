# Invented data.
title: Models in the registry
heading: Model
rows_from: {from: docs/examples/matrices/registry.py, symbol: MODELS}
columns:
  context: {label: Context, type: text, each: {key: context}}
  adapters: {label: Adapters, each: {key: adapters}}
  images: {label: Image input, each: {key: inputs, contains: image}}
rows:
  maple-70b:
    cells:
      images: {note: One image a request.}
