gridloom_library(GridStages Advance.cpp Layers.cpp RoundLabels.cpp
  LINK GridAccelerator GridCost GridLowering)
