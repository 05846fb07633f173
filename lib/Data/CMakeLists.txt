gridloom_library(GridData Random.cpp)
