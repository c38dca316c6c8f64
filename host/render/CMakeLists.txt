if(SHOAL_GL)
  shoal_sources(render context.c film.c geometry.c materials.c quality.c renderer.c)
  shoal_sources(render camera/camera.c camera/external_camera.c)
  shoal_sources(render fish/lod_mesh.c fish/school.c fish/shade.c fish/skin.c fish/splats.c)
  shoal_sources(render scenery/flora.c scenery/plant.c scenery/rocks.c scenery/sea_fan_texture.c scenery/water.c)
  shoal_sources(render post/accumulate.c post/antialias.c post/downsample.c post/postprocess.c)
  shoal_sources(render overlay/cell_marks.c overlay/field_marks.c overlay/fish_marks.c overlay/font.c
    overlay/legend.c overlay/marks.c overlay/overlay.c)
endif()
