shoal_sources(camera shot.c)
