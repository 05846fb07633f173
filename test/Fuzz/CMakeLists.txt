# Always compiled, so that it is checked like the rest.
gridloom_library(GridFuzzer Fuzzer.cpp LINK GridOnnx GridPasses)

if(GRIDLOOM_SANITIZE STREQUAL "address")
  gridloom_executable(grid-fuzz $<TARGET_OBJECTS:GridFuzzer> LINK GridOnnx GridPasses)
  target_link_options(grid-fuzz PRIVATE -fsanitize=fuzzer)
endif()
