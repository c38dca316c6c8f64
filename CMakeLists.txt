cmake_minimum_required(VERSION 3.20)
project(Shoal LANGUAGES C)

option(SHOAL_GL "Build the gpu backend and the renderer" ON)
option(SHOAL_VIEWER "Build the window" ON)
option(SHOAL_TESTS "Build the tests" OFF)
option(SHOAL_WERROR "Treat warnings as errors" OFF)
option(SHOAL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT SHOAL_GL)
  set(SHOAL_VIEWER OFF)
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/generated.cmake)
find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(inih REQUIRED IMPORTED_TARGET inih)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# What all of Shoal's own code is compiled with.
add_library(shoal_flags INTERFACE)
target_include_directories(shoal_flags INTERFACE . host host/include)
target_compile_definitions(shoal_flags INTERFACE _POSIX_C_SOURCE=200809L
  SHOAL_GL=$<BOOL:${SHOAL_GL}> SHOAL_VIEWER=$<BOOL:${SHOAL_VIEWER}>)
set(warnings -Wall -Wextra -Wconversion -Wshadow -Wdouble-promotion $<$<BOOL:${SHOAL_WERROR}>:-Werror>)
target_compile_options(shoal_flags INTERFACE ${warnings}
  # A fused multiply-add rounds once where the GPU rounds twice, and the bits would part.
  -ffp-contract=off -fno-trapping-math)
target_link_libraries(shoal_flags INTERFACE OpenMP::OpenMP_C m)
if(SHOAL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(shoal_flags INTERFACE ${sanitizers} -fno-omit-frame-pointer)
  add_library(keep_loaded OBJECT tests/keep_loaded.c)
  target_link_options(shoal_flags INTERFACE ${sanitizers})
  target_link_libraries(shoal_flags INTERFACE keep_loaded $<TARGET_OBJECTS:keep_loaded>)
endif()

shoal_embed(embedded_scenes ROOT assets/scenes GLOB *.ini)
file(GLOB_RECURSE scene_sources CONFIGURE_DEPENDS host/scene/*.c)
file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS host/sim/*.c)
set(gpu_sources ${sim_sources})
list(FILTER gpu_sources INCLUDE REGEX "/(gpu|probe)[^/]*$")
list(REMOVE_ITEM sim_sources ${gpu_sources})
add_library(shoal_core STATIC
  host/embedded.c host/fail.c ${embedded_scenes} ${scene_sources} ${sim_sources}
  host/io/csv.c host/io/output.c host/io/state_csv_read.c host/io/state_csv_write.c)
target_link_libraries(shoal_core PUBLIC shoal_flags PkgConfig::stb
  PRIVATE PkgConfig::assimp PkgConfig::inih)

if(SHOAL_GL)
  pkg_check_modules(cglm REQUIRED cglm)
  shoal_add_glad()
  shoal_embed(embedded_shaders ROOT glsl GLOB *.comp *.vert *.frag SHADERS)
  find_package(meshoptimizer REQUIRED)
  file(GLOB_RECURSE gl_sources CONFIGURE_DEPENDS host/gl/*.c host/render/*.c)
  target_sources(shoal_core PRIVATE ${embedded_shaders} ${gl_sources} ${gpu_sources} 
    host/io/png.c host/io/video.c)
  target_include_directories(shoal_core SYSTEM PRIVATE ${cglm_INCLUDE_DIRS})
  target_link_libraries(shoal_core PUBLIC shoal_glad PRIVATE meshoptimizer::meshoptimizer)
endif()

add_executable(shoal
  host/cli/devices.c host/cli/json.c host/cli/keys.c host/cli/main.c host/cli/options.c
  host/cli/recorder.c host/cli/render.c host/cli/run.c host/cli/scenes.c host/cli/setup.c
  host/cli/verify.c host/cli/verify_report.c host/cli/view.c)
target_link_libraries(shoal PRIVATE shoal_core)

if(SHOAL_VIEWER)
  find_package(glfw3 3.3 REQUIRED)
  enable_language(CXX)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  add_library(shoal_ui STATIC host/viewer/ui.cpp)
  target_compile_features(shoal_ui PRIVATE cxx_std_17)
  target_include_directories(shoal_ui PRIVATE host)
  target_compile_options(shoal_ui PRIVATE ${warnings})
  target_link_libraries(shoal_ui PRIVATE PkgConfig::imgui glfw)
  file(GLOB viewer_sources CONFIGURE_DEPENDS host/viewer/*.c)
  add_library(shoal_viewer STATIC ${viewer_sources})
  target_link_libraries(shoal_viewer PUBLIC shoal_core PRIVATE shoal_ui glfw)
  target_link_libraries(shoal PRIVATE shoal_viewer)
endif()

if(SHOAL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
