gridloom_executable(grid-sweep INSTALL
  Csv.cpp
  Fit.cpp
  Json.cpp
  Layers.cpp
  Options.cpp
  Outcome.cpp
  Placeholders.cpp
  Runner.cpp
  Sweep.cpp
  Table.cpp
  grid-sweep.cpp
  LINK GridApi GridOnnx GridReport GridToolSupport)
add_dependencies(grid-sweep grid-run)
