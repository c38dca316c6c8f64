# Fails if a file of one layer includes a header of a later one.
#
#   cmake -DFOLDER=host/LAYER -P check_includes.cmake
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/layers.cmake")

get_filename_component(layer "${FOLDER}" NAME)
list(FIND SHOAL_LAYERS "${layer}" rank)
list(SUBLIST SHOAL_LAYERS ${rank} -1 later)
list(POP_FRONT later)
list(JOIN later "|" later)
file(GLOB_RECURSE files "${FOLDER}/*.[ch]" "${FOLDER}/*.cpp")
foreach(path IN LISTS files)
  file(STRINGS "${path}" lines REGEX "^ *# *include *[\"<](\\.\\.|host|${later})/")
  if(lines)
    message(SEND_ERROR "${path}: `${layer}` may include only the layers before it, by their names: ${lines}")
  endif()
endforeach()
