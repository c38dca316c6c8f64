shoal_sources(body anatomy.c draw_mesh.c fin.c fin_surface.c flank.c loft.c loft_fin.c paint.c
  relief.c shape.c skin_image.c swim.c texture_stack.c)
shoal_sources(body noise.c rock_mesh.c)
target_link_libraries(shoal_body PUBLIC shoal_dep_meshoptimizer shoal_dep_cglm)
# No result changes, but a square root needs no branch, and equal calls are made once.
shoal_gnu_options(shoal_body PRIVATE -fno-math-errno)
