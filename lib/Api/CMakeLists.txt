gridloom_library(GridApi Gridloom.cpp LINK GridTransform)

# The installed library is also the plugin, so that a process which uses both
# holds one grid dialect.
add_library(Gridloom SHARED Plugin.cpp)
target_link_libraries(Gridloom PRIVATE Gridloom::isl GridApi)
target_link_options(Gridloom PRIVATE
  -Xlinker --version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map
  # A sanitizer's runtime is in the program.
  $<$<NOT:$<BOOL:${GRIDLOOM_SANITIZE}>>:LINKER:--no-undefined>)
target_compile_definitions(Gridloom PRIVATE
  GRIDLOOM_VERSION="${PROJECT_VERSION}")
target_compile_features(Gridloom INTERFACE cxx_std_17)
target_precompile_headers(Gridloom REUSE_FROM GridPrecompiled)
set_target_properties(Gridloom PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
gridloom_install(Gridloom)
