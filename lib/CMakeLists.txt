# The layers, lowest first. Each may use only those listed before it.
add_subdirectory(Machine)
add_subdirectory(Dialect)
add_subdirectory(Data)
add_subdirectory(Analysis)
add_subdirectory(Frontend)
add_subdirectory(Simulator)
add_subdirectory(Passes)
add_subdirectory(Report)
