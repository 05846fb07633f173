gridloom_executable(grid-opt grid-opt.cpp LINK GridPasses)
