# The sources that the build makes for itself.

# Sets the variable `symbol` to a C file that defines it from the matching files under ROOT.
function(shoal_embed symbol)
  cmake_parse_arguments(ARG "SHADERS" "ROOT" "GLOB" ${ARGN})
  set(root "${PROJECT_SOURCE_DIR}/${ARG_ROOT}")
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

# The loader offers OpenGL 4.3 core and nothing newer, so a newer call does not compile.
function(shoal_add_glad)
  find_program(GLAD_PROGRAM glad REQUIRED)
  set(folder "${PROJECT_BINARY_DIR}/generated/glad")
  set(extensions EGL_EXT_platform_base EGL_EXT_device_base EGL_EXT_device_enumeration
                 EGL_EXT_platform_device EGL_MESA_platform_surfaceless)
  list(JOIN extensions "," extensions)
  add_custom_command(OUTPUT "${folder}/src/gl.c" "${folder}/src/egl.c"
    COMMAND "${GLAD_PROGRAM}" --quiet --reproducible --api gl:core=4.3,egl=1.5
            --extensions "${extensions}" --out-path "${folder}" c --loader
    VERBATIM)
  add_library(shoal_glad STATIC "${folder}/src/gl.c" "${folder}/src/egl.c")
  target_include_directories(shoal_glad SYSTEM PUBLIC "${folder}/include")
  target_link_libraries(shoal_glad PUBLIC ${CMAKE_DL_LIBS})
endfunction()
