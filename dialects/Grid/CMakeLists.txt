set(generated ${PROJECT_BINARY_DIR}/include/gridloom)
file(MAKE_DIRECTORY
  ${generated}/Machine ${generated}/Dialect ${generated}/Passes)

# tablegen() reads its search path from the directory.
include_directories(${MLIR_INCLUDE_DIRS})

# grid_generate(<definitions> <file under include/gridloom> <flag>...)
macro(grid_generate definitions output)
  set(LLVM_TARGET_DEFINITIONS ${definitions})
  mlir_tablegen(../../include/gridloom/${output} ${ARGN})
endmacro()

grid_generate(Curve.td Machine/Curve.h.inc -gen-enum-decls)
grid_generate(Curve.td Machine/Curve.cpp.inc -gen-enum-defs)
grid_generate(GridDialect.td Dialect/GridDialect.h.inc -gen-dialect-decls)
grid_generate(GridDialect.td Dialect/GridDialect.cpp.inc -gen-dialect-defs)
grid_generate(GridAttrs.td Dialect/GridAttrs.h.inc -gen-attrdef-decls)
grid_generate(GridAttrs.td Dialect/GridAttrs.cpp.inc -gen-attrdef-defs)
grid_generate(GridTypes.td Dialect/GridTypes.h.inc
  -gen-typedef-decls -typedefs-dialect=grid)
grid_generate(GridTypes.td Dialect/GridTypes.cpp.inc
  -gen-typedef-defs -typedefs-dialect=grid)
grid_generate(GridInterfaces.td Dialect/GridInterfaces.h.inc
  -gen-op-interface-decls)
grid_generate(GridInterfaces.td Dialect/GridInterfaces.cpp.inc
  -gen-op-interface-defs)
grid_generate(GridOps.td Dialect/GridOps.h.inc -gen-op-decls)
grid_generate(GridOps.td Dialect/GridOps.cpp.inc -gen-op-defs)
grid_generate(Passes.td Passes/Passes.h.inc -gen-pass-decls -name Grid)

add_custom_target(GridGenerated DEPENDS ${TABLEGEN_OUTPUT})
