# Blender cannot load a library that needs a sanitizer's runtime.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT PROJECT_IS_TOP_LEVEL OR SHOAL_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()
set(SHOAL_TEST_BLENDER blender CACHE STRING "A Blender whose Python has pytest")
set(on_cpu SHOAL_TEST_BACKEND=cpu)

set(pytest "${SHOAL_TEST_BLENDER}" --background --factory-startup --python-exit-code 1
  --python "${CMAKE_CURRENT_SOURCE_DIR}/run.py" -- "${PROJECT_BINARY_DIR}/blender")
shoal_test(blender.addon ON cpu COMMAND ${pytest} -m "not slow")
shoal_test(blender.slow ON cpu EXHAUSTIVE COMMAND ${pytest} -m slow)
