# The layers, lowest first. Each may use only those listed before it.
add_subdirectory(Machine)
add_subdirectory(Dialect)
add_subdirectory(Passes)
