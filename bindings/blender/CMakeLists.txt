# Gathers the add-on in blender/shoal_blender of the build folder, and packs it as blender/shoal.zip.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS addon/*.py addon/*.toml ../python/shoal/*.py)

string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
string(REPLACE darwin macos system "${system}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  set(platform ${system}-arm64)
else()
  set(platform ${system}-x64)
endif()

if(system STREQUAL "linux" AND NOT CMAKE_CROSSCOMPILING)
  set(takes_spares ON)
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_C_COMPILER_VERSION}")
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    shoal_add_system_notice(openmp libgomp1 libgomp gcc-libs gcc)
  else()
    shoal_add_system_notice(openmp libomp5-${major} libomp)
  endif()
endif()
get_property(names GLOBAL PROPERTY shoal_notices)
list(REMOVE_ITEM names glfw imgui roboto) # which only the program has
foreach(name IN LISTS names)
  get_property(file GLOBAL PROPERTY shoal_notice_${name})
  list(APPEND notices "${name}=${file}")
endforeach()

add_custom_command(OUTPUT addon.stamp DEPENDS ${sources} gather.cmake pack.cmake libshoal VERBATIM
  COMMENT "Packing the Blender add-on"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_BINARY_DIR}/blender" "-DLIBRARY=$<TARGET_FILE:libshoal>"
    "-DSUFFIX=${CMAKE_SHARED_LIBRARY_SUFFIX}" "-DBESIDE=${SHOAL_OPENMP_DLL}" "-DTAKES_SPARES=${takes_spares}"
    "-DNOTICES=${notices}" "-DVERSION=${PROJECT_VERSION}" "-DPLATFORM=${platform}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/gather.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch addon.stamp)
add_custom_target(shoal_blender ALL DEPENDS addon.stamp)
