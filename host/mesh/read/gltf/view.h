// The bytes of buffer views, compressed or not.
#ifndef SHOAL_MESH_READ_GLTF_VIEW_H
#define SHOAL_MESH_READ_GLTF_VIEW_H

#include "mesh/read/gltf/document.h"

// They last as long as the document. Empty after a failure, and `view` being NULL is one.
ByteRange gltf_view(Gltf *gltf, GltfItem *view);

#endif
