shoal_sources(api create.c edit.c fish.c handle.c run.c)

# The shared library takes from the layers beneath only what these functions need.
add_library(libshoal SHARED $<TARGET_OBJECTS:shoal_api>)
add_library(Shoal::shoal ALIAS libshoal)
set_target_properties(libshoal PROPERTIES OUTPUT_NAME shoal EXPORT_NAME shoal
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(libshoal INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>)
target_link_libraries(libshoal PRIVATE shoal_api)
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: shoal_*; local: *; };\n")
target_link_options(libshoal PRIVATE "LINKER:--as-needed,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
