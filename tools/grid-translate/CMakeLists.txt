gridloom_executable(grid-translate INSTALL grid-translate.cpp
  LINK GridApi GridOnnx GridToolSupport)
