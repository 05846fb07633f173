add_subdirectory(Fuzz)
add_subdirectory(Witnesses)
add_subdirectory(unit)

find_program(LIT_EXECUTABLE NAMES lit llvm-lit
  HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check-lit
  COMMAND ${LIT_EXECUTABLE} -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS GridInstalled faulty-grid-opt faulty-grid-run
  USES_TERMINAL)

add_custom_target(check DEPENDS check-lit check-unit)
