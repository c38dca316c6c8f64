# Gathers the package in python/shoal of the build folder, with the library and the program in it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS shoal/*.py)
set(package "${PROJECT_BINARY_DIR}/python/shoal")
set(targets libshoal)
if(SHOAL_CLI)
  list(APPEND targets shoal)
  list(APPEND beside $<TARGET_FILE:shoal>)
endif()
if(MSVC)
  list(APPEND beside "${SHOAL_OPENMP_DLL}")
endif()

add_custom_command(OUTPUT package.stamp DEPENDS ${sources} ${targets} VERBATIM
  COMMENT "Gathering the Python package"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/shoal" "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:libshoal> "${package}/libshoal${CMAKE_SHARED_LIBRARY_SUFFIX}"
  COMMAND "${CMAKE_COMMAND}" -E copy ${beside} "${PROJECT_SOURCE_DIR}/LICENSE" "${package}"
  COMMAND "${CMAKE_COMMAND}" -E touch package.stamp)
add_custom_target(shoal_python ALL DEPENDS package.stamp)
