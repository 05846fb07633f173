// RUN: grid-opt --grid-normalize --split-input-file --verify-diagnostics %s

func.func private @elsewhere(memref<4xf32>)
func.func @external(%x: memref<4xf32>) {
  // expected-error @+1 {{'elsewhere' has no body, so what it reads and writes is unknown; define it in this file or remove the call}}
  call @elsewhere(%x) : (memref<4xf32>) -> ()
  return
}

// -----

func.func @main() {
  call @ping() : () -> ()
  return
}
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  // expected-error @+1 {{this call to 'ping' is recursive; rewrite the recursion as a loop}}
  call @ping() : () -> ()
  return
}

// -----

func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  // expected-error @+1 {{this call to 'ping' is recursive}}
  call @ping() : () -> ()
  return
}

// -----

func.func @unknown() {
  // expected-error @+1 {{'studio.blur' is an unknown operation; express it with affine, scf, linalg}}
  "studio.blur"() : () -> ()
  return
}

// -----

func.func @unsupported(%v: f32) {
  // expected-error @+1 {{'vector.print' is not supported}}
  vector.print %v : f32
  return
}

// -----

func.func @unsupported_on_tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'sparse_tensor.convert' is not supported}}
  %y = sparse_tensor.convert %x : tensor<4xf32> to tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

func.func @no_bufferization(%x: tensor<4xf32>, %places: tensor<2x1xindex>) -> tensor<2xf32> {
  // expected-error @+1 {{'tensor.gather' is not supported}}
  %y = tensor.gather %x[%places] gather_dims([0]) : (tensor<4xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

// expected-error @+1 {{the type 'memref<4xcomplex<f32>>' is not supported; use i1 to i64}}
func.func @element(%x: memref<4xcomplex<f32>>) {
  return
}

// -----

func.func @wide(%v: i64) {
  // expected-error @+1 {{the type 'i128' is not supported}}
  %w = arith.extsi %v : i64 to i128
  return
}

// -----

// expected-error @+1 {{expected an array of at most 1099511627776 words, but found one of 4294967296x4294967296}}
func.func @huge(%x: memref<4294967296x4294967296xf32>) {
  return
}

// -----

// expected-error @+1 {{the extents of argument 1 were not given; pass --arg=1=Nx25 with a number for each N, or --arg=1=FILE.npy}}
func.func @open_extent(%v: f32, %x: memref<?x25xf32>) {
  return
}

// -----

func.func @open_bound(%v: f32, %n: i32, %x: memref<9xf32>) {
  %end = arith.index_cast %n : i32 to index
  // expected-error @+1 {{a bound of this loop depends on argument 1, whose value was not given; pass --arg=1=VALUE}}
  affine.for %i = 0 to %end {
    affine.store %v, %x[%i] : memref<9xf32>
  }
  return
}

// -----

func.func @open_stride(%v: f32, %n: index, %x: memref<9xf32>) {
  affine.for %i = 0 to 3 {
    // expected-error @+1 {{this subscript depends on argument 1}}
    affine.store %v, %x[%i * symbol(%n)] : memref<9xf32>
  }
  return
}

// -----

func.func @open_size(%n: index) {
  // expected-error @+1 {{the size of this array depends on argument 0}}
  %x = memref.alloc(%n) : memref<?xf32>
  return
}

// -----

func.func @size_from_memory(%sizes: memref<index>) {
  %n = memref.load %sizes[] : memref<index>
  // expected-error @+1 {{expected an array whose size is known before the program runs}}
  %x = memref.alloc(%n) : memref<?xf32>
  return
}

// -----

func.func @leaves_its_view(%x: memref<8x8xf32>, %v: f32) {
  %left = memref.subview %x[0, 0] [8, 4] [1, 1] : memref<8x8xf32> to memref<8x4xf32, strided<[8, 1]>>
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      // expected-error @+1 {{this access is out of bounds: subscript 1 leaves the range 0 to 3}}
      affine.store %v, %left[%i, %j] : memref<8x4xf32, strided<[8, 1]>>
    }
  }
  return
}

// -----

memref.global "private" constant @ones : memref<4xf32> = dense<1.0>
func.func @leaves_a_splat() -> f32 {
  %ones = memref.get_global @ones : memref<4xf32>
  // expected-error @+1 {{this access is out of bounds: subscript 0 leaves the range 0 to 3}}
  %v = affine.load %ones[4] : memref<4xf32>
  return %v : f32
}

// -----

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>
func.func @writes_a_constant(%v: f32) {
  %table = memref.get_global @table : memref<2xf32>
  // expected-error @+1 {{this writes to a constant}}
  affine.store %v, %table[0] : memref<2xf32>
  return
}

// -----

memref.global @elsewhere : memref<2xf32>
func.func @external_global() {
  // expected-error @+1 {{expected 'elsewhere' to have an initial value}}
  %table = memref.get_global @elsewhere : memref<2xf32>
  return
}

// -----

func.func @extents_disagree(%x: memref<4xf32>, %y: memref<5xf32>) {
  %a = memref.cast %x : memref<4xf32> to memref<?xf32>
  %b = memref.cast %y : memref<5xf32> to memref<?xf32>
  // expected-error @+1 {{expected extents that agree, but found 4 and 5}}
  linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}

// -----

func.func @false_assertion(%x: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<4xf32>
  %empty = arith.cmpi eq, %size, %c0 : index
  // expected-error @+1 {{this assertion fails for the sizes given: no input is expected}}
  cf.assert %empty, "no input is expected"
  return
}

// -----

func.func @negative_step() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.subi %c0, %c1 : index
  // expected-error @+1 {{expected a positive step, but found -1}}
  scf.for %i = %c1 to %c0 step %step {
  }
  return
}

// -----

func.func @new_array_each_time(%x: memref<4xf32>) {
  // expected-error @+1 {{cannot tell which array this 'affine.for' passes on; use one array throughout}}
  %last = affine.for %t = 0 to 3 iter_args(%current = %x) -> memref<4xf32> {
    %next = memref.alloc() : memref<4xf32>
    affine.yield %next : memref<4xf32>
  }
  return
}

// -----

func.func @hidden_strides(%x: memref<4xf32, strided<[2]>>) {
  // expected-error @+1 {{cannot tell how the words under this view are laid out}}
  %y = memref.reinterpret_cast %x to offset: [0], sizes: [2], strides: [1] : memref<4xf32, strided<[2]>> to memref<2xf32>
  return
}

// -----

func.func @reshaped_to_nothing(%sizes: memref<2xindex>) -> memref<4x0xf32> {
  %array = memref.alloc() : memref<6x10xf32>
  // expected-error @below {{expected extents that agree, but found 60 and 0}}
  %result = memref.reshape %array(%sizes) : (memref<6x10xf32>, memref<2xindex>) -> memref<4x0xf32>
  return %result : memref<4x0xf32>
}
