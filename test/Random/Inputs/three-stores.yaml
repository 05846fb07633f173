# A deep hierarchy, whose words enter from the north and pass between neighbours only.
version: 1
grid: 4x4
links: neighbours
memory: 64
prices: {hop: 1, operation: 1, local: 1}
stores:
  - {name: dram, price: 100, bandwidth: 1, edge: north}
  - {name: outer, capacity: 1024, price: 12, bandwidth: 4, edge: north}
  - {name: inner, capacity: 160, price: 3, bandwidth: 16, edge: north}
