# The first are for exports too, and need no OpenGL.
shoal_sources(render noise.c rock_mesh.c shot.c)
if(SHOAL_GL)
  shoal_sources(render camera.c context.c exposure.c film.c flora.c font.c geometry.c given_camera.c lace.c
    legend.c lod_mesh.c materials.c overlay/cell_marks.c overlay/field_marks.c overlay/fish_marks.c overlay/marks.c
    overlay/overlay.c outlines.c plant.c postprocess.c quality.c renderer.c rocks.c school.c shade.c shrink.c skin.c
    splats.c water.c)
endif()
