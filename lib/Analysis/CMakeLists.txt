add_subdirectory(Cost)
add_subdirectory(Dependences)

gridloom_library(GridAnalysis Agreement.cpp Legality.cpp Liveness.cpp Ranges.cpp
  ReuseBound.cpp
  LINK GridPolyhedral)
