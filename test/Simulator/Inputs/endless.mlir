// In the last round, processor (0, 0) fails, and the others never finish.

!p = !grid.buffer<100000xi32>
grid.machine @chip {version = 2, rows = 4, cols = 1}
func.func @endless(%X: memref<4x100000xi32>) attributes {grid.machine = @chip} {
  %x = grid.home %X[p, i] at (p, 0) slot [i] : memref<4x100000xi32> in !p
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %c299 = arith.constant 299 : index
  affine.for %t = 0 to 300 {
    grid.round (%r, %c) {
      %own = grid.local %x : !p
      affine.for %i = 0 to 100000 {
        %word = affine.load %own[%i] : memref<100000xi32>
        %root = arith.divui %word, %three : i32
        affine.store %root, %own[%i] : memref<100000xi32>
      }
      %last = arith.cmpi eq, %t, %c299 : index
      scf.if %last {
        %ok = arith.cmpi ne, %r, %c0 : index
        cf.assert %ok, "the first fails"
        scf.while : () -> () {
          %u = memref.load %own[%c0] : memref<100000xi32>
          %e = arith.cmpi eq, %u, %u : i32
          scf.condition(%e)
        } do { scf.yield }
      }
    }
  }
  return
}
