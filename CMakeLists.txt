cmake_minimum_required(VERSION 3.25)

# The system's default compiler is usually g++, which is refused below.
if(NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++)
  if(NOT CMAKE_CXX_COMPILER)
    unset(CMAKE_CXX_COMPILER CACHE)
  endif()
endif()

project(Gridloom VERSION 0.1.0 LANGUAGES C CXX)

# Built with g++, hasTrait can silently answer false across the boundary of the
# shared MLIR library.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
   OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "Gridloom needs clang 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Configure with "
    "--fresh -DCMAKE_CXX_COMPILER=clang++-22, or run tools/dev build.")
endif()

option(GRIDLOOM_BUILD_TESTS "Build the lit and GoogleTest suites" ON)
option(GRIDLOOM_WERROR "Treat compiler warnings as errors" OFF)
set(GRIDLOOM_SANITIZE "" CACHE STRING
  "'address', which includes undefined behaviour and the fuzzer, or 'thread'")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Generated.cmake)
include(cmake/Install.cmake)
include(cmake/Targets.cmake)

add_subdirectory(dialects/Grid)
add_subdirectory(dialects/Transform)
add_subdirectory(lib)
add_subdirectory(tools)
if(GRIDLOOM_BUILD_TESTS)
  add_subdirectory(test)
endif()
