# Invented data.
title: Platforms
heading: System
columns:
  version: {label: Version, type: text}
  x86: x86_64
  arm: ARM64
rows:
  pine-24: {label: Pine Linux, group: Self-hosted, cells: {version: 24.10, x86: yes, arm: yes}}
  pine-22: {label: Pine Linux, group: Self-hosted, cells: {version: 22.10, x86: yes, arm: no}}
  cloud:
    label: Cloud Linux
    group: Hosted
    cells:
      version: [2023, 2025]
      x86: {status: partial, note: "`--network host` fails; publish each port."}
      arm: unknown
