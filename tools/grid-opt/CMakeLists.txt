gridloom_executable(grid-opt INSTALL
  Files.cpp
  Options.cpp
  Printing.cpp
  grid-opt.cpp
  LINK GridApi GridToolSupport)
# A plugin that links libGridloom then calls this program's copy of Gridloom,
# whose ops the second copy would not know for its own.
target_link_options(grid-opt PRIVATE
  LINKER:--export-dynamic-symbol=_ZN8gridloom*)
