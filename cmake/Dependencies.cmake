# Finds MLIR, isl and ONNX, and offers them as the targets Gridloom::MLIR,
# Gridloom::isl and Gridloom::onnx.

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

# Polly's build of isl keeps small integers in a machine word, which makes it
# nearly twice as fast as one on GMP. It is plain C, and needs nothing of LLVM.
find_path(POLLY_INCLUDE_DIR isl/isl-noexceptions.h REQUIRED
  HINTS ${LLVM_INCLUDE_DIRS} PATH_SUFFIXES polly ../lib/llvm-22/include/polly)
find_library(POLLY_ISL_ARCHIVE libPollyISL.a REQUIRED
  HINTS ${LLVM_LIBRARY_DIRS} PATH_SUFFIXES llvm-22/lib)
# The cache does this too, so a second configuration would rebuild everything.
cmake_path(NORMAL_PATH POLLY_INCLUDE_DIR)

# Whether libLLVM exports isl depends on its build, so ours is kept private.
add_library(Gridloom::isl INTERFACE IMPORTED)
target_include_directories(Gridloom::isl INTERFACE ${POLLY_INCLUDE_DIR})
target_link_libraries(Gridloom::isl INTERFACE ${POLLY_ISL_ARCHIVE})
target_link_options(Gridloom::isl INTERFACE LINKER:--exclude-libs,libPollyISL.a)

add_library(Gridloom::MLIR INTERFACE IMPORTED)
target_include_directories(Gridloom::MLIR INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(Gridloom::MLIR INTERFACE MLIR LLVM)

find_package(Protobuf QUIET)
find_package(ONNX QUIET CONFIG)
if(NOT Protobuf_FOUND OR NOT ONNX_FOUND)
  message(FATAL_ERROR
    "Gridloom reads models with the libraries of ONNX and protobuf. Install "
    "libonnx-dev and libprotobuf-dev, or add their prefix to CMAKE_PREFIX_PATH.")
endif()
# Only the schema is used, since the library's operators predate today's models.
add_library(Gridloom::onnx INTERFACE IMPORTED)
target_link_libraries(Gridloom::onnx INTERFACE onnx_proto)

# Optional. -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON builds without it.
find_package(MPI QUIET COMPONENTS C)
