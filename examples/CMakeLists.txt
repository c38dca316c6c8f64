# Builds against an installed Shoal:
#
#   cmake -S examples -B build-examples && cmake --build build-examples
#
# or with -DSHOAL_URL=..., against one that it fetches with git.
cmake_minimum_required(VERSION 3.21)
project(ShoalExamples LANGUAGES C)

if(SHOAL_URL)
  include(FetchContent)
  FetchContent_Declare(Shoal GIT_REPOSITORY "${SHOAL_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Shoal)
elseif(NOT TARGET Shoal::shoal)
  find_package(Shoal 0.1 REQUIRED)
endif()

add_executable(headless headless.c)
target_link_libraries(headless PRIVATE Shoal::shoal $<$<BOOL:${UNIX}>:m>)
if(WIN32)
  # Windows looks for a DLL beside the program.
  add_custom_command(TARGET headless POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:Shoal::shoal> $<TARGET_FILE_DIR:headless>)
endif()

add_executable(headless_static headless.c)
target_link_libraries(headless_static PRIVATE Shoal::static)

if(TARGET shoal_dep_glfw)
  set(glfw shoal_dep_glfw)
elseif(NOT CMAKE_CROSSCOMPILING)
  find_package(glfw3 3.3 QUIET)
  set(glfw glfw)
endif()
if(TARGET "${glfw}")
  add_executable(shark shark.c)
  target_link_libraries(shark PRIVATE Shoal::shoal ${glfw} $<$<BOOL:${UNIX}>:m>)
endif()

# This one calls OpenGL 4.3 with no loader, which only Linux allows.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING AND TARGET "${glfw}")
  find_package(OpenGL QUIET COMPONENTS OpenGL)
  if(TARGET OpenGL::OpenGL)
    add_executable(own_window own_window.c)
    target_link_libraries(own_window PRIVATE Shoal::shoal ${glfw} OpenGL::OpenGL m)
  endif()
endif()
