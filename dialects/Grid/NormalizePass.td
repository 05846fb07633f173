//===- NormalizePass.td - From source to normal form -------*- tablegen -*-===//

#ifndef GRID_NORMALIZEPASS_TD
#define GRID_NORMALIZEPASS_TD

include "mlir/Pass/PassBase.td"

def Normalize : Pass<"grid-normalize", "::mlir::ModuleOp"> {
  let summary = "Brings any accepted input into plain affine form";
  let description = [{
    Takes `affine`, `scf` and `linalg` code on memrefs or tensors, as front ends
    emit it, and gives static affine nests of statements over whole, unaliased
    arrays. Calls are inlined, views become subscripts, and results become
    arguments. A loop that cannot be analysed is kept whole, in one statement.

    The pass works on the entry or, if none is named, on each function that no
    other calls. It leaves alone a function that is past the Source stage, and
    erases the functions and globals that are no longer used.

    With `--grid-normalize=args=0=8,1=8`,

    ```mlir
    func.func @total(%n: index, %x: memref<?xf32>) -> f32 {
      %zero = arith.constant 0.0 : f32
      %sum = affine.for %i = 0 to %n iter_args(%so_far = %zero) -> f32 {
        %term = affine.load %x[%i] : memref<?xf32>
        %next = arith.addf %so_far, %term : f32
        affine.yield %next : f32
      }
      return %sum : f32
    }
    ```

    becomes

    ```mlir
    func.func @total(%n: index {grid.value = 8 : index}, %x: memref<8xf32>,
                     %result0: memref<f32> {grid.result = 0}) attributes {grid.words = 8} {
      %zero = arith.constant 0.0 : f32
      grid.nest {
        grid.stmt "S0" () {
          affine.store %zero, %result0[] : memref<f32>
        }
      }
      grid.nest {
        affine.for %i = 0 to 8 {
          grid.stmt "S1" (%_i = %i) {
            %so_far = affine.load %result0[] : memref<f32>
            %term = affine.load %x[%_i] : memref<8xf32>
            %next = arith.addf %so_far, %term : f32
            affine.store %next, %result0[] : memref<f32>
          }
        }
      }
      return
    }
    ```
  }];
  let options = [
    Option<"entry", "entry", "std::string", /*default=*/"",
           "The function to normalise">,
    ListOption<"args", "args", "std::string",
               "Integer scalars and the extents of arrays, by number or name, as in 0=20,A=20x25">
  ];
  let dependentDialects = [
    "::mlir::grid::GridDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect"
  ];
}

#endif // GRID_NORMALIZEPASS_TD
