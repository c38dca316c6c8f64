# What `cmake --install` and CPack make.

if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  # The program is the first thing that one sees in the folder.
  set(CMAKE_INSTALL_BINDIR .)
  set(doc_folder .)
endif()
include(GNUInstallDirs)
if(NOT doc_folder)
  set(doc_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/shoal")
endif()
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Shoal")
install(TARGETS libshoal libshoal_static EXPORT Shoal INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(MSVC)
  install(FILES "${SHOAL_OPENMP_DLL}" TYPE BIN)
endif()
install(DIRECTORY host/include/ TYPE INCLUDE)
install(EXPORT Shoal NAMESPACE Shoal:: FILE ShoalConfig.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(generated/ShoalConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/generated/ShoalConfigVersion.cmake" DESTINATION "${package_folder}")

get_target_property(private libshoal_static INTERFACE_LINK_LIBRARIES)
list(TRANSFORM private PREPEND -l REGEX "^[^-/][^/]*$")
list(JOIN private " " private)
# Its paths start from where it lies, so the prefix can be chosen late, or moved.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(CONFIGURE OUTPUT generated/shoal.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@to_headers@

Name: Shoal
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lshoal
Libs.private: @private@
]])
install(FILES "${PROJECT_BINARY_DIR}/generated/shoal.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES LICENSE DESTINATION "${doc_folder}")
get_property(notices GLOBAL PROPERTY shoal_notices)
foreach(name IN LISTS notices)
  get_property(file GLOBAL PROPERTY shoal_notice_${name})
  file(REAL_PATH "${file}" file)
  install(FILES "${file}" RENAME ${name}.txt DESTINATION "${doc_folder}/licenses" COMPONENT notices)
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md DESTINATION "${doc_folder}")
  install(DIRECTORY docs examples DESTINATION "${doc_folder}")
endif()

if(SHOAL_CLI)
  install(TARGETS shoal)
  if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    add_custom_command(OUTPUT generated/shoal.1 COMMAND shoal --man > generated/shoal.1 DEPENDS shoal VERBATIM)
    add_custom_target(shoal_man ALL DEPENDS generated/shoal.1)
    install(FILES "${PROJECT_BINARY_DIR}/generated/shoal.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_SYSTEM_NAME windows-x64)
  else()
    set(CPACK_GENERATOR DEB)
    install(FILES LICENSE RENAME copyright DESTINATION "${doc_folder}") # where Debian looks
  endif()
  set(CPACK_PACKAGE_NAME shoal)
  set(CPACK_PACKAGE_CONTACT "The Shoal project")
  set(CPACK_PACKAGE_DESCRIPTION "The shoal program, with its library, header and manual.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig after installing
  if(SHOAL_GL)
    # These are loaded at run time, where no linker sees them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, ffmpeg")
  endif()
  include(CPack)
endif()
