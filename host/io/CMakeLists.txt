shoal_sources(io checkpoint_read.c checkpoint_write.c origin.c state_csv_read.c state_csv_write.c)
if(SHOAL_CLI)
  shoal_sources(io ply_write.c png.c sink.c usd_prototype.c usd_write.c video.c)
endif()
