shoal_sources(io checkpoint_read.c checkpoint_write.c origin.c state_csv.c)
shoal_sources(io tracks/columns.c tracks/last_moment.c tracks/reader.c tracks/recording.c tracks/replay.c
  tracks/start.c tracks/statistics.c tracks/suspects.c tracks/units.c)
if(SHOAL_CLI)
  shoal_sources(io ply_write.c png.c sink.c usd_prototype.c usd_write.c video.c)
endif()
