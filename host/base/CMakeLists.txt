shoal_sources(base asset.c cache.c csv.c embedded.c error.c os/posix_files.c os/posix_process.c os/posix_signals.c output.c profile.c
  text.c)
target_link_libraries(shoal_base PRIVATE Threads::Threads Iconv::Iconv)
if(SHOAL_GL)
  shoal_sources(base os/egl.c)
  target_link_libraries(shoal_base PUBLIC shoal_glad)
else()
  shoal_sources(base os/no_context.c)
endif()
