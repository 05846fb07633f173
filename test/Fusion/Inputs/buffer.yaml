version: 1
grid: 4x4
memory: 64
prices: {hop: 2, operation: 1, local: 1}
stores:
  - {name: dram, price: 200, bandwidth: 2}
  - {name: buffer, capacity: 2048, price: 6, bandwidth: 16}
