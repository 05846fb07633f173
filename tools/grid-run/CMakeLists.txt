gridloom_executable(grid-run INSTALL
  Arguments.cpp
  BackgroundAnalysis.cpp
  CoreRun.cpp
  Driver.cpp
  GridRun.cpp
  Job.cpp
  Options.cpp
  Ranks.cpp
  Reference.cpp
  TraceRun.cpp
  grid-run.cpp
  LINK GridApi GridOnnx GridReport GridToolSupport)

if(MPI_C_FOUND)
  target_link_libraries(grid-run PRIVATE MPI::MPI_C)
  target_compile_definitions(grid-run PRIVATE GRIDLOOM_HAS_MPI OMPI_SKIP_MPICXX)
endif()
