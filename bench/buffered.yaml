# The machine on which `--only=traffic` measures. All sizes are in words.
version: 1
grid: 16x16
memory: 512
prices: {hop: 2, operation: 1, local: 1}
stores:
  - {name: dram, price: 200, bandwidth: 8}
  - {name: buffer, capacity: 131072, price: 6, bandwidth: 64}
