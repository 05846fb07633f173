gridloom_library(GridMapping
  Candidate.cpp
  DependenceGraph.cpp
  Describe.cpp
  Estimate.cpp
  Layouts.cpp
  Mapper.cpp
  Placement.cpp
  Sampling.cpp
  Schedule.cpp
  LINK GridLowering)
