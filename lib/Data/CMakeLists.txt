gridloom_library(GridData
  Compare.cpp
  Npy.cpp
  NpyHeader.cpp
  Random.cpp
  Scalar.cpp)
