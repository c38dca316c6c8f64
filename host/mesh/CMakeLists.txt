shoal_sources(mesh camera_track.c field.c heightmap.c image.c jpeg.c load.c memory.c mesh.c pgm.c)
shoal_sources(mesh bake/bvh.c bake/distance.c bake/inside.c bake/lattice.c bake/lower.c bake/raycast.c
  bake/repair.c bake/triangle.c bake/winding.c)
shoal_sources(mesh read/sidecar.c read/builder.c read/material.c read/mtl.c read/obj.c
  read/ply.c read/ply_header.c read/polygon.c read/scanner.c read/stl.c)
shoal_sources(mesh read/gltf/accessor.c read/gltf/camera.c read/gltf/document.c read/gltf/pose.c
  read/gltf/primitive.c read/gltf/scene.c read/gltf/surface.c read/gltf/uri.c read/gltf/view.c)
target_link_libraries(shoal_mesh PUBLIC shoal_dep_stb_image PRIVATE shoal_dep_cjson shoal_dep_meshoptimizer)
