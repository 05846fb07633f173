# What `cmake --install` puts in a prefix, and the package that CPack makes of
# it. No installed file names the prefix, so that it can be moved.

# The manual's paths hold on every system, and in the package.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "The folder for libraries")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# MLIR's libraries lie outside the loader's search path. The build uses the same
# path, or CMake would pad it with an empty entry, which means the working folder.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_custom_target(GridInstalled)

# gridloom_install(<target>)
function(gridloom_install target)
  install(TARGETS ${target} EXPORT GridloomTargets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  add_dependencies(GridInstalled ${target})
endfunction()

install(FILES include/gridloom/Gridloom.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gridloom)
# They lie as in the checkout, so that the manual's links and commands hold.
install(FILES CHANGELOG.md README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/gridloom)
install(DIRECTORY docs examples machines
  DESTINATION ${CMAKE_INSTALL_DATADIR}/gridloom)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Gridloom)
install(EXPORT GridloomTargets NAMESPACE Gridloom:: DESTINATION ${package})
configure_file(cmake/GridloomConfig.cmake.in config/GridloomConfig.cmake @ONLY)
write_basic_package_version_file(config/GridloomConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/config/ DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gridloom)
set(CPACK_PACKAGE_CONTACT "The Gridloom project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "MLIR compiler that maps loop nests onto a grid of processors")
set(CPACK_PACKAGE_DESCRIPTION [[
Gridloom tiles and places affine functions, turns their dependences into
messages, and reports the cost from an analysis and from a simulation. This
package holds the tools, the library and mlir-opt plugin, and the manual.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses this one if it finds a link of llvm-22-dev first.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "coinor-cbc, mlir-22-tools, libmlir-22-dev, llvm-22-dev, llvm-22-tools, clang-22, cmake")
include(CPack)
