# Fails if a file of one layer includes a header of a later one, or of a folder that is hidden from it.
#
#   cmake -DFOLDER=host/LAYER -P check_includes.cmake
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/layers.cmake")

get_filename_component(layer "${FOLDER}" NAME)
list(FIND SHOAL_ALL_LAYERS "${layer}" rank)
list(SUBLIST SHOAL_ALL_LAYERS ${rank} -1 later)
list(POP_FRONT later)
set(earlier ${SHOAL_ALL_LAYERS})
list(REMOVE_ITEM earlier ${later} "")
list(JOIN earlier "|" earlier)
set(forbidden "\\.\\." host ${later} ${SHOAL_HIDDEN_FROM_${layer}})
list(JOIN forbidden "|" forbidden)
file(GLOB_RECURSE files "${FOLDER}/*.[ch]" "${FOLDER}/*.cpp")
foreach(path IN LISTS files)
  file(STRINGS "${path}" lines REGEX "^ *# *include *[\"<](${forbidden})/")
  list(FILTER lines EXCLUDE REGEX "[\"<]app/viewer/(${earlier})/")
  if(lines)
    message(SEND_ERROR "${path}: `${layer}` may not include this; see cmake/layers.cmake: ${lines}")
  endif()
endforeach()
