// RUN: grid-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @below {{expects parent op 'func.func'}}
    grid.nest {
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{must stand in a 'grid.nest', outside other statements}}
  grid.stmt "S" () {
  }
  return
}

// -----

func.func @f() {
  grid.nest {
    grid.stmt "S" () {
      // expected-error @below {{must stand in a 'grid.nest', outside other statements}}
      grid.stmt "T" () {
      }
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects an index argument for each coordinate}}
    "grid.stmt"(%i) <{label = "S"}> ({
    ^bb0(%d: i32):
    }) : (index) -> ()
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects both a domain and a path, or neither}}
    "grid.stmt"(%i) <{label = "S", path = array<i64: 0, 0>}> ({
    ^bb0(%d: index):
    }) : (index) -> ()
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects sets with 1 dimensions and 0 symbols, but one has 2 and 0}}
    "grid.stmt"(%i) <{label = "S", domain = [affine_set<(a, b) : (a >= 0)>], path = array<i64: 0, 0>}> ({
    ^bb0(%d: index):
    }) : (index) -> ()
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects affine constraints}}
    "grid.stmt"(%i) <{label = "S", domain = [affine_set<(a) : (a mod -2 >= 0)>], path = array<i64: 0, 0>}> ({
    ^bb0(%d: index):
    }) : (index) -> ()
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects a path of 2 numbers, one more than its coordinates}}
    grid.stmt "S" (%d = %i) where (d0 >= 0) path [0] {
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expected '==', '<=', '<', '>=' or '>'}}
    grid.stmt "S" (%d = %i) where (d0) path [0, 0] {
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expected '==', '<=', '<', '>=' or '>'}}
    grid.stmt "S" (%d = %i) where (d0 = 1) path [0, 0] {
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expected 'path'}}
    grid.stmt "S" (%d = %i) where (d0 >= 0) {
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{has 1 coordinates, but its mapping has 2}}
    grid.stmt "S" (%d = %i) mapping <(a, b) -> place (a, b) time (0)> {
    }
  }
  return
}

// -----

func.func @f(%s: f32) {
  grid.nest {
    // expected-note @below {{the value is defined here}}
    %twice = arith.addf %s, %s : f32
    // expected-error @below {{uses a value that its nest computes; compute it in the statement, or before the nest}}
    grid.stmt "S" () {
      %0 = arith.addf %twice, %s : f32
    }
  }
  return
}

// -----

func.func @f() {
  grid.nest {
    // expected-note @below {{the value is defined here}}
    affine.for %i = 0 to 4 {
      // expected-error @below {{uses a value that changes within the nest; use the statement's own coordinates}}
      grid.stmt "S" (%d = %i) {
        %0 = arith.addi %i, %d : index
      }
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{must stand in a 'grid.nest', outside other steps}}
  grid.step [0] {
  }
  return
}

// -----

func.func @f() {
  grid.nest {
    grid.step [0] {
      // expected-error @below {{must stand in a 'grid.nest', outside other steps}}
      grid.step [1] {
      }
    }
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{expects an operand for each of its dynamic times}}
    "grid.step"(%i) <{static_time = array<i64: 0>}> ({
    ^bb0:
    }) : (index) -> ()
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{region should have no arguments}}
    "grid.step"() <{static_time = array<i64: 0>}> ({
    ^bb0(%t: index):
    }) : () -> ()
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{region should have no arguments}}
  "grid.nest"() ({
  ^bb0(%t: index):
  }) : () -> ()
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{must stand in a 'grid.nest'}}
  grid.parallel (%row, %col) {
  }
  return
}

// -----

func.func @f(%i: index) {
  grid.nest {
    // expected-error @below {{needs a machine}}
    grid.parallel (%row, %col) {
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.nest {
    grid.parallel (%row, %col) {
      // expected-error @below {{cannot stand in the code of a processor}}
      grid.parallel snake(%pos) {
      }
    }
  }
  return
}
