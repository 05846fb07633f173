file(GLOB assets CONFIGURE_DEPENDS Page/*.css Page/*.js)
set(embedded ${PROJECT_BINARY_DIR}/include/gridloom/Report/Assets.inc)
gridloom_embed(${embedded} ${assets})
add_custom_target(GridAssets DEPENDS ${embedded})

gridloom_library(GridReport
  Check.cpp
  CoreReport.cpp
  Homes.cpp
  Json.cpp
  Layout.cpp
  Page.cpp
  Run/Costs.cpp
  Run/DeepestChain.cpp
  Run/Ends.cpp
  Run/Frames.cpp
  Run/LayerGraph.cpp
  Run/Links.cpp
  Run/Listings.cpp
  Run/Pictures.cpp
  Run/RunPage.cpp
  Summary.cpp
  Text.cpp
  Tilings.cpp
  Timeline.cpp
  Trace.cpp
  LINK GridAccelerator GridCost GridData GridDialect GridMapping
  GridSingleCore GridStages)
add_dependencies(GridReport GridAssets)
