pkg_check_modules(cjson REQUIRED IMPORTED_TARGET GLOBAL libcjson)

shoal_sources(app cli/bench.c cli/devices.c cli/exporter.c cli/json.c cli/keys.c cli/manual.c cli/options.c
  cli/progress.c cli/recorder.c cli/render.c cli/run.c cli/scenes.c cli/setup.c cli/verify.c
  cli/verify_report.c cli/view.c)
shoal_sources(app bench/benchmark.c bench/chart.c bench/contender_world.c bench/machine.c bench/report.c
  bench/sweep.c bench/table.c bench/workload.c)
target_link_libraries(shoal_app PUBLIC PkgConfig::cjson)
if(SHOAL_GL)
  shoal_sources(app cli/real_time.c cli/render_run.c bench/gl/baseline.c bench/gl/contender_baseline.c
    bench/gl/contender_draw.c bench/gl/machine_device.c bench/gl/targets.c)
else()
  shoal_sources(app cli/no_render.c bench/no_gl.c)
endif()

if(SHOAL_VIEWER)
  find_package(glfw3 3.3 REQUIRED)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  add_library(shoal_ui STATIC viewer/ui.cpp)
  target_compile_features(shoal_ui PRIVATE cxx_std_17)
  target_include_directories(shoal_ui PRIVATE ..)
  target_compile_options(shoal_ui PRIVATE ${warnings})
  target_link_libraries(shoal_ui PRIVATE PkgConfig::imgui glfw)
  shoal_sources(app cli/view_run.c viewer/actions.c viewer/boxes.c viewer/camera_rig.c viewer/capture.c
    viewer/key_rows.c viewer/monitor.c viewer/pacer.c viewer/panel.c viewer/session.c viewer/tools.c
    viewer/viewer.c viewer/window.c)
  target_link_libraries(shoal_app PUBLIC glfw PRIVATE shoal_ui)
else()
  shoal_sources(app cli/no_view.c)
endif()

add_executable(shoal cli/main.c)
set_target_properties(shoal PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(shoal PRIVATE shoal_app)
