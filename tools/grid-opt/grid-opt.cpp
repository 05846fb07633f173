//===- grid-opt.cpp - An mlir-opt with the grid dialect -------------------===//

#include "gridloom/Passes/Passes.h"

#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::grid::registerDialects(registry);
  mlir::grid::registerPasses();
  mlir::registerAllPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Gridloom's optimiser driver\n", registry));
}
