pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

shoal_sources(mesh bake/bvh.c bake/distance.c bake/inside.c bake/lattice.c bake/lower.c bake/raycast.c
  bake/repair.c bake/triangle.c bake/winding.c crash_test.c embedded_texture.c field.c heightmap.c mesh.c
  pgm.c ply.c polygon.c precheck.c)
target_link_libraries(shoal_mesh PUBLIC PkgConfig::stb PRIVATE PkgConfig::assimp)
