gridloom_library(GridPasses
  Registration.cpp
  LINK
  GridDialect)
