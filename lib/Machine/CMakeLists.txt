gridloom_library(GridMachine Geometry.cpp)
