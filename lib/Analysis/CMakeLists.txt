add_subdirectory(Cost)
add_subdirectory(Dependences)

gridloom_library(GridAnalysis Legality.cpp Ranges.cpp LINK GridPolyhedral)
