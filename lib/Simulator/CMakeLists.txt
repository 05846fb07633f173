# MLIR's runner library has memrefCopy, and loads the bf16 conversions.
gridloom_library(GridSimulator
  Arguments.cpp
  Arithmetic/Convert.cpp
  Arithmetic/Expand.cpp
  Boxes.cpp
  Buffer.cpp
  Collisions.cpp
  Core.cpp
  CoreOperators.cpp
  Delivery.cpp
  EmitControl.cpp
  EmitInnerLoop.cpp
  EmitLanes.cpp
  EmitMemory.cpp
  Emitter.cpp
  FastCompiler.cpp
  Homes.cpp
  Jit.cpp
  Ledger.cpp
  Memory.cpp
  MemoryMeter.cpp
  MessageQueue.cpp
  Profile.cpp
  Ramp.cpp
  RankExchange.cpp
  Replay.cpp
  Runtime.cpp
  ScalarOps.cpp
  Schedule.cpp
  SendSlice.cpp
  Sequential/Entry.cpp
  Sequential/Guards.cpp
  Sequential/Host.cpp
  Sequential/Jam.cpp
  Sequential/Loops.cpp
  Sequential/Run.cpp
  Sequential/Taint.cpp
  Sequential/Tracked.cpp
  Sequential/Tracking.cpp
  Simulator.cpp
  Slopes.cpp
  ThreadPool.cpp
  Timing.cpp
  ValueFacts.cpp
  WordRuns.cpp
  LINK GridAnalysis GridData GridFrontend GridSingleCore mlir_c_runner_utils)

# This check reads a signature before the callee, which compiled rounds lack.
if(GRIDLOOM_SANITIZE)
  get_target_property(sources GridSimulator SOURCES)
  set_source_files_properties(${sources} PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=function)
endif()
