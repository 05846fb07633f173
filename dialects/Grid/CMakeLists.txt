# grid_generate(<definitions> <file under include/gridloom> <flag>...)
macro(grid_generate definitions output)
  gridloom_tablegen(${definitions}
    ${PROJECT_BINARY_DIR}/include/gridloom/${output} ${ARGN})
endmacro()

grid_generate(Curve.td Machine/Curve.h.inc -gen-enum-decls)
grid_generate(Curve.td Machine/Curve.cpp.inc -gen-enum-defs)
grid_generate(GridDialect.td Dialect/GridDialect.h.inc -gen-dialect-decls)
grid_generate(GridDialect.td Dialect/GridDialect.cpp.inc -gen-dialect-defs)
grid_generate(GridEnums.td Dialect/GridEnums.h.inc -gen-enum-decls)
grid_generate(GridEnums.td Dialect/GridEnums.cpp.inc -gen-enum-defs)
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

add_custom_target(GridGenerated DEPENDS ${generated})

# `tools/dev docs` copies these pages to docs/reference.
unset(generated)
gridloom_tablegen(GridOps.td ${PROJECT_BINARY_DIR}/reference/dialect.md
  -gen-dialect-doc -dialect=grid)
gridloom_tablegen(Passes.td ${PROJECT_BINARY_DIR}/reference/passes.md
  -gen-pass-doc)
add_custom_target(GridReference DEPENDS ${generated})
