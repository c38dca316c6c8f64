shoal_sources(render camera.c context.c flora.c font.c geometry.c given_camera.c legend.c lod_mesh.c materials.c noise.c
  overlay/cell_marks.c overlay/field_marks.c overlay/fish_marks.c overlay/marks.c overlay/overlay.c
  postprocess.c quality.c renderer.c rock_mesh.c rocks.c school.c shade.c shrink.c skin.c water.c)
