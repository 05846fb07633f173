add_library(GridReport INTERFACE)
