add_library(GridData INTERFACE)
