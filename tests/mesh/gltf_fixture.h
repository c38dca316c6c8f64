// Writing glTF files. In their JSON, ' stands for ".
#pragma once

#include "mesh_fixture.h"

static inline const char *write_json(const char *name, const char *members) {
    char text[8192];
    snprintf(text, sizeof text, "{%s}", members);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return test_file(name, text);
}

// Its scene is node 0, and its buffer and view 0 are all of `data`. A member that is given again
// in `members` comes first, and wins.
static inline const char *write_gltf_with(const void *data, size_t size, const char *members) {
    char text[8000];
    test_bytes("a.bin", data, size);
    snprintf(text, sizeof text,
             "%s,'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
             "'bufferViews':[{'buffer':0,'byteLength':%zu}],"
             "'buffers':[{'uri':'a.bin','byteLength':%zu}]",
             members, size, size);
    return write_json("a.gltf", text);
}

// Floats in view 0.
#define FLOATS(offset, count, type)                                                                \
    "{'bufferView':0,'byteOffset':" #offset ",'componentType':5126,'count':" #count                \
    ",'type':'" #type "'}"
