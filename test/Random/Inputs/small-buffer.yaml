# So little room that even the random programs need several tiles at each level.
version: 1
grid: 4x4
memory: 24
prices: {hop: 2, operation: 1, local: 1}
stores:
  - {name: dram, price: 200, bandwidth: 2}
  - {name: buffer, capacity: 96, price: 6, bandwidth: 8}
