set_property(SOURCE Help.cpp PROPERTY COMPILE_DEFINITIONS
  GRIDLOOM_VERSION="${PROJECT_VERSION}")
gridloom_library(GridToolSupport
  CommandLine.cpp
  Help.cpp
  Inputs.cpp
  Interrupts.cpp
  Launcher.cpp
  Outputs.cpp
  StatusLine.cpp
  LINK GridMachine)
target_include_directories(GridToolSupport INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
