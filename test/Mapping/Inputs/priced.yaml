version: 1
grid: 2x3
prices: {operation: 100, local: 100, hop: 1}
