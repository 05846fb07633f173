# How Gridloom's libraries and tools are declared.

add_library(GridOptions INTERFACE)
target_include_directories(GridOptions INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(GridOptions SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR}/include)
target_compile_options(GridOptions INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  $<$<BOOL:${GRIDLOOM_WERROR}>:-Werror>
  -fno-exceptions
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>)
target_link_libraries(GridOptions INTERFACE Gridloom::MLIR)

if(GRIDLOOM_SANITIZE)
  set(flags -fsanitize=${GRIDLOOM_SANITIZE} -fno-sanitize-recover=all)
  if(GRIDLOOM_SANITIZE STREQUAL "address")
    # The check of virtual tables needs the type information that LLVM may lack.
    list(APPEND flags -fsanitize=undefined -fno-sanitize=vptr
      -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
  target_compile_options(GridOptions INTERFACE -O1 ${flags})
  target_link_options(GridOptions INTERFACE ${flags})
endif()

# Parsing MLIR's headers dominates compile time, so all targets share one
# precompiled header.
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(GridPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(GridPrecompiled PRIVATE GridOptions)
target_precompile_headers(GridPrecompiled PRIVATE
  <llvm/ADT/TypeSwitch.h>
  <llvm/Support/FormatVariadic.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/IR/DialectImplementation.h>
  <mlir/IR/IRMapping.h>
  <mlir/IR/IntegerSet.h>
  <mlir/IR/Matchers.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>)

# The precompiled header holds absolute paths. For checkouts to share their
# objects, ccache's pch_external_checksum hashes this file in its place, and the
# flags do not name the header's source, whose path ccache would not rewrite.
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
get_target_property(headers GridPrecompiled PRECOMPILE_HEADERS)
file(CONFIGURE OUTPUT CMakeFiles/GridPrecompiled.dir/cmake_pch.hxx.pch.sum
  CONTENT "${LLVM_PACKAGE_VERSION} ${headers}")

# gridloom_batch(<variable> <target> <source>...)
#
# Most of a small file's time goes into headers and templates that its neighbours
# need too. So the sources of one folder are compiled a few at a time, and their
# file-local names must differ. CMake's unity builds hold absolute paths, which
# would keep checkouts from sharing objects.
function(gridloom_batch variable target)
  set(batch_size 10)
  set(units "")
  set(folders "")
  foreach(source IN LISTS ARGN)
    get_source_file_property(definitions ${source} COMPILE_DEFINITIONS)
    if(definitions OR NOT source MATCHES "\\.cpp$")
      list(APPEND units ${source})
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    string(MD5 folder ${folder})
    list(APPEND folders ${folder})
    list(APPEND lines_${folder} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    list(LENGTH lines_${folder} count)
    math(EXPR batches "(${count} + ${batch_size} - 1) / ${batch_size}")
    math(EXPR size "(${count} + ${batches} - 1) / ${batches}")
    math(EXPR last "${count} - 1")
    foreach(first RANGE 0 ${last} ${size})
      list(SUBLIST lines_${folder} ${first} ${size} lines)
      list(JOIN lines "" text)
      list(LENGTH units number)
      set(unit ${CMAKE_CURRENT_BINARY_DIR}/${target}.${number}.cpp)
      file(CONFIGURE OUTPUT ${unit} CONTENT "${text}")
      list(APPEND units ${unit})
    endforeach()
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()

# gridloom_library(<name> <source>... [LINK <library>...])
function(gridloom_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "LINK")
  gridloom_batch(units ${name} ${ARG_UNPARSED_ARGUMENTS})
  add_library(${name} STATIC ${units})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} GridOptions)
  target_precompile_headers(${name} REUSE_FROM GridPrecompiled)
  add_dependencies(${name} GridGenerated)
endfunction()

# gridloom_executable(<name> [INSTALL] <source>... [LINK <library>...])
function(gridloom_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "INSTALL" "" "LINK")
  gridloom_batch(units ${name} ${ARG_UNPARSED_ARGUMENTS})
  add_executable(${name} ${units})
  target_link_libraries(${name} PRIVATE Gridloom::isl ${ARG_LINK} GridOptions)
  # The precompiled header is only valid for code built with -fPIC, not -fPIE.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  target_precompile_headers(${name} REUSE_FROM GridPrecompiled)
  add_dependencies(${name} GridGenerated)
  if(ARG_INSTALL)
    gridloom_install(${name})
  endif()
endfunction()
