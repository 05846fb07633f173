# The target GridReference generates the pages of docs/reference in the build
# folder, from where `tools/dev docs` copies them.

set(definitions ${PROJECT_SOURCE_DIR}/dialects/Grid)
set(reference ${PROJECT_BINARY_DIR}/reference)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE search_path)
set(tblgen $<TARGET_FILE:mlir-tblgen> -I${definitions} ${search_path})

add_custom_target(GridReference
  COMMAND ${CMAKE_COMMAND} -E make_directory ${reference}
  COMMAND ${tblgen} -gen-dialect-doc -dialect=grid ${definitions}/GridOps.td
          -o ${reference}/dialect.md
  COMMAND ${tblgen} -gen-pass-doc ${definitions}/Passes.td
          -o ${reference}/passes.md
  COMMENT "Generating the reference"
  VERBATIM)
