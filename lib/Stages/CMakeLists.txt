gridloom_library(GridStages Advance.cpp LINK GridAccelerator GridLowering)
