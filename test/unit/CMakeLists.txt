find_package(GTest REQUIRED)

# Every .cpp file below this folder is part of the one test program.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Only these files depend on the checkout's path, so the others stay cached.
set_source_files_properties(Frontend/NormalizeTest.cpp Mapping/EstimateTest.cpp
  PROPERTIES COMPILE_DEFINITIONS GRIDLOOM_TEST_DIR="${PROJECT_SOURCE_DIR}/test")
gridloom_executable(grid-unit-tests ${sources}
  LINK GridPasses GridReport GTest::gmock GTest::gtest_main)

add_custom_target(check-unit COMMAND grid-unit-tests --gtest_brief=1
  USES_TERMINAL)
