shoal_embed(embedded_fonts ROOT "${SHOAL_FONT_FOLDER}" GLOB *.ttf)
shoal_embed(embedded_gallery ROOT assets/gallery GLOB *.jpg)
set(viewer editor/additions.c panels/boxes.c player/camera_rig.c player/capture.c commands.c panels/crowds.c panels/dialogs.c editor/edits.c panels/files.c panels/fish_box.c
  panels/gallery.c editor/gizmo.c player/governor.c editor/handles.c session/history.c panels/side_panel.c panels/key_rows.c panels/lanes.c panels/monitor.c player/notices.c panels/outline.c
  player/pacer.c panels/panel.c player/player.c player/projection.c session/recovery.c session/recovery_file.c panels/search.c editor/sections.c editor/editor.c session/session.c
  session/session_edit.c session/session_file.c session/session_time.c session/snapshots.c editor/scene_object.c editor/thing_shape.c panels/timeline.c editor/tools.c panels/top_bar.c
  viewer.c player/progress.c player/window.c ui/fields.cpp ui/frame.cpp ui/icons.c ui/layout.cpp ui/paint.cpp
  ui/progress.cpp ui/theme.cpp ui/widgets.cpp)
list(TRANSFORM viewer PREPEND viewer/)
shoal_sources(app ${viewer} ${embedded_fonts} ${embedded_gallery})
