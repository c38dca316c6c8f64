# The window's typeface, Roboto Medium. It is copied into SHOAL_FONT_FOLDER, to be embedded.
shoal_prefers_system(roboto wanted)
if(wanted)
  # Where Debian, Fedora and Arch keep it.
  find_file(SHOAL_FONT Roboto-Medium.ttf PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} NO_DEFAULT_PATH
    PATH_SUFFIXES share/fonts/truetype/roboto/unhinted/RobotoTTF share/fonts/google-roboto share/fonts/TTF)
  mark_as_advanced(SHOAL_FONT)
endif()
if(wanted AND SHOAL_FONT)
  set(font "${SHOAL_FONT}")
else()
  shoal_fetch(roboto)
  file(GLOB_RECURSE font "${roboto}/*/Roboto-Medium.ttf" "${roboto}/Roboto-Medium.ttf")
  if(NOT font)
    message(FATAL_ERROR "There is no Roboto-Medium.ttf in ${roboto}")
  endif()
  list(GET font 0 font)
endif()
set(SHOAL_FONT_FOLDER "${PROJECT_BINARY_DIR}/generated/fonts")
configure_file("${font}" "${SHOAL_FONT_FOLDER}/roboto.ttf" COPYONLY)

# Dear ImGui's tree names the license and lacks its text, which is then taken from the system.
set(license "")
find_file(license_file NAMES Apache-2.0 LICENSE NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  PATHS /usr/share/common-licenses /usr/share/licenses/google-roboto-fonts /usr/share/licenses/ttf-roboto)
if(license_file)
  file(READ "${license_file}" license)
endif()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/roboto.txt" @ONLY CONTENT [[
Roboto Medium, by Christian Robertson. Copyright 2011 Google Inc.
Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
@license@]])
shoal_add_notice(roboto "${PROJECT_BINARY_DIR}/generated/roboto.txt")
