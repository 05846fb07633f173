file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/machines/*.yaml)
set(embedded ${PROJECT_BINARY_DIR}/include/gridloom/Machine/Presets.inc)
gridloom_embed(${embedded} ${presets})
add_custom_target(GridPresets DEPENDS ${embedded})

gridloom_library(GridMachine
  Capacity.cpp
  Decimal.cpp
  Description.cpp
  Geometry.cpp
  MachineFile.cpp
  Memories.cpp
  Multicast.cpp
  Network.cpp
  Presets.cpp
  Quantities.cpp
  Reader.cpp
  Settings.cpp
  Spelling.cpp
  Units.cpp
  Validate.cpp
  Yaml.cpp)
add_dependencies(GridMachine GridPresets)
