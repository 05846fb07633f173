# The tools once more, from their own objects, but the linker sends their calls
# of each witness through FaultyWitnesses.cpp.
gridloom_library(GridFaultyWitnesses FaultyWitnesses.cpp LINK GridPasses)

file(READ FaultyWitnesses.cpp source)
set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS FaultyWitnesses.cpp)
string(REGEX MATCHALL "__wrap_[A-Za-z0-9_]+" wrappers "${source}")
list(TRANSFORM wrappers REPLACE "__wrap_" "LINKER:--wrap=")

foreach(tool grid-opt grid-run)
  get_target_property(libraries ${tool} LINK_LIBRARIES)
  add_executable(faulty-${tool}
    $<TARGET_OBJECTS:${tool}> $<TARGET_OBJECTS:GridFaultyWitnesses>)
  target_link_libraries(faulty-${tool} PRIVATE ${libraries})
  target_link_options(faulty-${tool} PRIVATE ${wrappers})
endforeach()
