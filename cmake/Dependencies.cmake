# Finds MLIR and isl, and offers them as the targets Gridloom::MLIR and
# Gridloom::isl.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "Gridloom needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_PACKAGE_VERSION}. "
    "Set MLIR_DIR to the lib/cmake/mlir folder of an MLIR 22 build.")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR
    "Gridloom links the shared MLIR and LLVM libraries, which ${MLIR_DIR} "
    "lacks. Configure that build with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()

find_path(ISL_INCLUDE_DIR isl/cpp.h REQUIRED)
find_library(ISL_ARCHIVE libisl.a REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

# libLLVM exports Polly's copy of isl, whose symbols would win over a shared
# libisl. The archive is therefore linked ahead of LLVM and kept private.
add_library(Gridloom::isl INTERFACE IMPORTED)
target_include_directories(Gridloom::isl INTERFACE ${ISL_INCLUDE_DIR})
target_link_libraries(Gridloom::isl INTERFACE ${ISL_ARCHIVE} ${GMP_LIBRARY})
target_link_options(Gridloom::isl INTERFACE LINKER:--exclude-libs,libisl.a)

add_library(Gridloom::MLIR INTERFACE IMPORTED)
target_include_directories(Gridloom::MLIR INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(Gridloom::MLIR INTERFACE MLIR LLVM)

# Optional. -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON builds without it.
find_package(MPI QUIET COMPONENTS C)
