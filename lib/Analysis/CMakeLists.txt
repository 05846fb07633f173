add_subdirectory(Cost)
