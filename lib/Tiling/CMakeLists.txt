gridloom_library(GridTiling
  Estimate.cpp
  Fit.cpp
  HiddenSteps.cpp Hierarchy.cpp
  Problem.cpp
  ReusePlan.cpp
  Sharing.cpp
  Tiling.cpp
  LINK GridMachine)
