add_subdirectory(Cost)

gridloom_library(GridAnalysis Legality.cpp LINK GridPolyhedral)
