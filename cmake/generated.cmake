# The sources that the build makes for itself.

# Sets the variable `symbol` to a C file that defines it from the matching files under ROOT.
function(shoal_embed symbol)
  cmake_parse_arguments(ARG "SHADERS" "ROOT" "GLOB" ${ARGN})
  cmake_path(ABSOLUTE_PATH ARG_ROOT BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE root)
  list(TRANSFORM ARG_GLOB PREPEND "${root}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}" ${ARG_GLOB})
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${root}/*")
  list(JOIN files "," files)
  if(ARG_SHADERS)
    set(shader_option "-DSHADER_DIR=${PROJECT_BINARY_DIR}/shaders")
  endif()
  set(output "${PROJECT_BINARY_DIR}/generated/${symbol}.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DROOT=${root}" "-DFILES=${files}"
            "-DOUTPUT=${output}" ${shader_option} -P "${script}"
    DEPENDS ${inputs} "${script}"
    VERBATIM)
  set(${symbol} "${output}" PARENT_SCOPE)
endfunction()
