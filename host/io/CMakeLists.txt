shoal_sources(io checkpoint.c checkpoint_resources.c checkpoint_upgrade.c load.c state_csv.c)
shoal_sources(io tracks/columns.c tracks/continuity.c tracks/last_moment.c tracks/reader.c
  tracks/recording.c tracks/replay.c tracks/roster.c tracks/runs.c tracks/start.c tracks/statistics.c
  tracks/suspects.c tracks/units.c)
if(SHOAL_CLI)
  shoal_sources(io ply_write.c png.c sink.c video.c)
  shoal_sources(io usd/camera.c usd/instancer.c usd/material.c usd/mesh.c usd/obstacles.c usd/prototypes.c
    usd/stage.c usd/text.c)
  if(SHOAL_GL)
    shoal_sources(io exr.c)
    target_link_libraries(shoal_io PRIVATE shoal_dep_tinyexr)
  else()
    shoal_sources(io no_exr.c)
  endif()
endif()
