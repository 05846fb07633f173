gridloom_library(GridMapping
  Anchors.cpp
  Candidate.cpp
  DependenceGraph.cpp
  Describe.cpp
  Estimate.cpp
  Explicit.cpp
  Followers.cpp
  Layouts.cpp
  Mapper.cpp
  Placement.cpp
  Sampling.cpp
  Schedule.cpp
  Shorthand.cpp
  LINK GridLowering)
