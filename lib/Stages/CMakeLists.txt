gridloom_library(GridStages Advance.cpp Layers.cpp
  LINK GridAccelerator GridLowering)
