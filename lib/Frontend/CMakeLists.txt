add_library(GridFrontend INTERFACE)
