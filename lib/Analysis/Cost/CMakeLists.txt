add_library(GridCost INTERFACE)
