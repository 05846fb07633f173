add_library(GridSimulator INTERFACE)
