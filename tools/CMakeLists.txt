add_subdirectory(grid-opt)
add_subdirectory(grid-run)
