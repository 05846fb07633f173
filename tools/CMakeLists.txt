add_subdirectory(grid-opt)
