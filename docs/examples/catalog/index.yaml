# Invented for the manual: no such model exists, and nothing here was measured.
schema_version: 1
recipes:
  - heron-70b
  - wren-8b
  - kestrel-vl
  - osprey-coder
benchmarks:
  - heron-topology
