# Invented data.
title: Workloads by scheduler
heading: Workload
columns: {batch: Batch queue, cluster: Cluster, local: Local}
default: no
rows:
  training: {label: Training, link: ../../matrices.md, cells: {batch: yes, cluster: yes}}
  network: {label: Network test, link: ../../regions.md, cells: {batch: yes}}
  sleep: {label: Sleep, default: yes}
