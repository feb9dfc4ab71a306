# Invented data.
title: Versions per release
heading: Engine
columns:
  engine: {label: Engine version, type: text}
  toolkit: {label: Toolkit, type: text}
  driver: {label: Oldest driver, type: text}
  state: Status
default: yes
rows:
  alpha-next:
    group: Next release
    label: Alpha
    cells:
      engine: {from: docs/examples/matrices/engines.yaml, key: alpha.version}
      toolkit: 13.0
      driver: 580
      state: planned
  alpha-2.1: {group: 2.1, label: Alpha, cells: {engine: 0.30, toolkit: 13.0, driver: 580}}
  beta-2.1: {group: 2.1, label: Beta, cells: {engine: 1.20, toolkit: 12.9, driver: 575}}
  alpha-2.0-12: {group: 2.0, label: Alpha, cells: {engine: 0.20, toolkit: 12.9, driver: 575}}
  alpha-2.0-13:
    group: 2.0
    label: Alpha
    cells: {engine: 0.20, toolkit: 13.0, driver: 580, state: experimental}
