// RUN: grid-run %s --grid=2x2 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-opt %s --grid-normalize | FileCheck %s --check-prefix=NORMAL
// CHECK: values match the sequential run, bit for bit

// NORMAL-DAG: math.absf
// NORMAL-DAG: math.powf
// NORMAL-DAG: arith.maximumf
// NORMAL-DAG: arith.minimumf
// NORMAL-DAG: arith.select
// NORMAL-DAG: cf.assert {{.*}} "func @ call @ select %"
func private @clamp(%x: f32, %low: f32, %high: f32) -> f32 {
  %raised = arith.maxf %x, %low : f32
  %both = arith.minf %raised, %high : f32
  return %both : f32
}

func @compress(%x: memref<16xf32>, %limits: memref<2xf32>) {
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i] : memref<16xf32>
    %low = affine.load %limits[0] : memref<2xf32>
    %high = affine.load %limits[1] : memref<2xf32>
    %isNumber = arith.cmpf ord, %v, %v : f32
    cf.assert %isNumber, "func @ call @ select %"
    %size = math.abs %v : f32
    %power = llvm.intr.pow(%size, %high) : (f32, f32) -> f32
    %clamped = call @clamp(%power, %low, %high) : (f32, f32, f32) -> f32
    %isSmall = arith.cmpf olt, %v, %low : f32
    %chosen = select %isSmall, %v, %clamped : f32
    affine.store %chosen, %x[%i] : memref<16xf32>
  }
  return
}
