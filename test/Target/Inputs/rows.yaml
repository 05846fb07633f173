version: 1
name: rows
grid: 4x4
memory: 64 words
stores:
  - name: dram
    price: 100
  - name: slice
    price: 3
    capacity: 512 words
    per: 2x3
