shoal_sources(gl device.c)
if(SHOAL_GL)
  shoal_embed(embedded_shaders ROOT glsl GLOB *.comp *.vert *.frag SHADERS)
  shoal_sources(gl barrier.c buffer.c driver.c pass.c program.c scan.c state.c texture.c timer.c ${embedded_shaders})
  # Private, so that the layers above cannot find the loader's header.
  target_link_libraries(shoal_gl PRIVATE shoal_dep_glad)
else()
  shoal_sources(gl no_gl.c)
endif()
