# MLIR's runner library has memrefCopy, and loads the bf16 conversions.
gridloom_library(GridSimulator
  Arguments.cpp
  Boxes.cpp
  Buffer.cpp
  Collisions.cpp
  Core.cpp
  CoreOperators.cpp
  EmitControl.cpp
  EmitInnerLoop.cpp
  EmitMemory.cpp
  Emitter.cpp
  Homes.cpp
  Jit.cpp
  Ledger.cpp
  Memory.cpp
  Network.cpp
  Profile.cpp
  Ramp.cpp
  Relay.cpp
  Runtime.cpp
  ScalarOps.cpp
  Sequential.cpp
  SequentialGuards.cpp
  SequentialModule.cpp
  Simulator.cpp
  Slopes.cpp
  ValueFacts.cpp
  WordRuns.cpp
  LINK GridData GridDialect GridSingleCore mlir_c_runner_utils)

# This check reads a signature before the callee, which compiled rounds lack.
if(GRIDLOOM_SANITIZE)
  get_target_property(sources GridSimulator SOURCES)
  set_source_files_properties(${sources} PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=function)
endif()
