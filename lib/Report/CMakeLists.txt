gridloom_library(GridReport
  Homes.cpp
  Json.cpp
  Summary.cpp
  Text.cpp
  LINK GridCost GridData GridDialect)
