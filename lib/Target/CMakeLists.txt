file(GLOB runtime CONFIGURE_DEPENDS C/Runtime/*.h)
set(embedded ${PROJECT_BINARY_DIR}/include/gridloom/Target/Runtime.inc)
gridloom_embed(${embedded} ${runtime})
add_custom_target(GridRuntime DEPENDS ${embedded})

gridloom_library(GridTarget
  C/AffineLowering.cpp
  C/Arrays.cpp
  C/CBuilder.cpp
  C/ControlLowering.cpp
  C/Driver.cpp
  C/ExpressionPrinter.cpp
  C/Floats.cpp
  C/Integers.cpp
  C/LowerToEmitC.cpp
  C/PrintC.cpp
  C/Rounds.cpp
  C/Text.cpp
  RoundPlan.cpp
  Slice.cpp
  LINK GridAnalysis GridCost GridData GridDialect)
add_dependencies(GridTarget GridRuntime)

# Gridloom only pastes the runtime. This compiles it, so that it is checked like
# the rest.
if(GRIDLOOM_BUILD_TESTS AND MPI_C_FOUND)
  add_library(GridRuntimeCheck OBJECT C/Runtime/Empty.c)
  set_target_properties(GridRuntimeCheck PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  target_compile_options(GridRuntimeCheck PRIVATE
    -Wall -Wextra -pedantic $<$<BOOL:${GRIDLOOM_WERROR}>:-Werror>)
  target_link_libraries(GridRuntimeCheck PRIVATE MPI::MPI_C)
endif()
