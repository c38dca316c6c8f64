#include "gl/program.h"

#include "base/activity.h"
#include "base/cache.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "gl/opengl.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    GLenum stage;
    const char *label;
    const char *text;
} Source;

// ---- The cache of linked programs ----

// stb_image_write exports this, and declares it only for itself.
unsigned char *stbi_zlib_compress(unsigned char *data, int size, int *deflated_size, int quality);

enum { QUICKEST_DEFLATE = 5 };

// Mesa's binaries name each element of each array in a block, and deflate to a ninth of their size.
typedef struct {
    GLenum format;
    GLsizei size;
    char deflated[];
} Binary;

// `name` tells this program from others, and `source` is a hash of its text.
static CacheKey binary_key(const GlDevice *device, uint64_t name, uint64_t source) {
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    return (CacheKey){formats > 0 ? device->cache_folder : NULL, CACHE_PROGRAM,
                      hash_text(name, device->name),
                      hash_text(hash_text(source, "deflated"), device->version)};
}

// Returns whether `program` is now linked. If not, it can still be built from its source.
static bool load_binary(GLuint program, CacheKey key) {
    size_t size = 0;
    Binary *binary = cache_read(key, &size);
    char *bytes =
        binary && size > sizeof *binary && binary->size > 0 ? malloc((size_t)binary->size) : NULL;
    GLint linked = 0;
    if (bytes && stbi_zlib_decode_buffer(bytes, binary->size, binary->deflated,
                                         (int)(size - sizeof *binary)) == binary->size) {
        glProgramBinary(program, binary->format, bytes, binary->size);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    free(bytes);
    free(binary);
    return linked;
}

static void store_binary(GLuint program, CacheKey key) {
    GLint length = 0;
    if (key.folder) {
        glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    }
    unsigned char *bytes = length > 0 ? malloc((size_t)length) : NULL;
    GLsizei written = 0;
    GLenum format = 0;
    if (bytes) {
        glGetProgramBinary(program, length, &written, &format, bytes);
    }
    int size = 0;
    unsigned char *deflated =
        written > 0 ? stbi_zlib_compress(bytes, written, &size, QUICKEST_DEFLATE) : NULL;
    Binary *binary = deflated ? malloc(sizeof *binary + (size_t)size) : NULL;
    if (binary) {
        *binary = (Binary){format, written};
        memcpy(binary->deflated, deflated, (size_t)size);
        cache_write(key, binary, sizeof *binary + (size_t)size);
    }
    free(binary);
    free(deflated);
    free(bytes);
}

// ---- Compiling ----

// A driver's message opens with 0 and a line: "0:20014(3): error", "0(20014) : error" or
// "ERROR: 0:20014:". cmake/embed.cmake numbered the lines so that this is line 14 of source 2.
static void append_log_line(ShoalError *error, const char *text, const char *line) {
    const long lines_a_file = 10000;
    const char *zero = line + strcspn(line, "0123456789");
    const char *file = NULL;
    char *after = NULL;
    long number = 0;
    if (strncmp(zero, "0:", 2) == 0 || strncmp(zero, "0(", 2) == 0) {
        char marker[48];
        number = strtol(zero + 2, &after, 10);
        int length = snprintf(marker, sizeof marker, "// source %ld: ", number / lines_a_file);
        file = strstr(text, marker);
        file = file ? file + length : NULL;
    }
    if (file) {
        text_append(error->message, sizeof error->message, "\n%.*s:%ld%s", (int)strcspn(file, "\n"),
                    file, number % lines_a_file, after + (*after == ')'));
    } else {
        text_append(error->message, sizeof error->message, "\n%s", line);
    }
}

// Asking for the status of a shader or a program would block until the driver's own threads have
// compiled it. Meanwhile this thread can keep a window alive.
static void await(const GlDevice *device, PFNGLGETSHADERIVPROC get, GLuint object,
                  const char *label) {
    const GLenum completion_status = 0x91B1;
    bool waits = device->compiles_in_background && activity_has_listener();
    while (waits) {
        GLint done = GL_TRUE;
        get(object, completion_status, &done);
        waits = !done;
        activity_report((Activity){"Compiling", label, .is_idle = waits});
    }
}

static bool attach_shader(const GlDevice *device, GLuint program, Source source,
                          const char *defines, ShoalError *error) {
    // The defines go after the first line, which is #version.
    const char *rest = source.text + strcspn(source.text, "\n");
    const char *parts[] = {source.text, "\n", defines, "#line 1", rest};
    const GLint lengths[] = {(GLint)(rest - source.text), -1, -1, -1, -1};
    GLuint shader = glCreateShader(source.stage);
    glShaderSource(shader, COUNT_OF(parts), parts, lengths);
    glCompileShader(shader);
    await(device, glGetShaderiv, shader, source.label);

    // Some drivers write a log even when all is well, so only the status counts.
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[2048] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        error_fail(error, SHADER_REJECTED "compile %s:", source.label);
        char *more = NULL;
        for (char *line = strtok_r(log, "\n", &more); line; line = strtok_r(NULL, "\n", &more)) {
            append_log_line(error, source.text, line);
        }
    }
    glDeleteShader(shader);
    return compiled;
}

static bool build(const GlDevice *device, GLuint program, const Source *sources, size_t count,
                  const char *defines, ShoalError *error) {
    for (size_t i = 0; i < count; i++) {
        if (!attach_shader(device, program, sources[i], defines, error)) {
            return false;
        }
    }
    glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(program);
    await(device, glGetProgramiv, program, sources[count - 1].label);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        error_fail(error, SHADER_REJECTED "link %s:\n%s", sources[count - 1].label, log);
    }
    return linked;
}

// ---- Finding the bindings and parameters ----

static GLint property(GLuint program, GLenum interface, GLuint index, GLenum name) {
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &name, 1, NULL, &value);
    return value;
}

// OpenGL cannot be asked whether a block is readonly, so that is read from the source.
static Access storage_access(const Source *sources, size_t count, const char *name) {
    char declaration[64];
    snprintf(declaration, sizeof declaration, "readonly buffer %s ", name);
    for (size_t i = 0; i < count; i++) {
        if (strstr(sources[i].text, declaration)) {
            return ACCESS_READ;
        }
    }
    return ACCESS_WRITE;
}

static void add_parameter(Program *program, GLint location, GLenum type) {
    static const GLenum TYPES[] = {
        GL_FLOAT,        GL_FLOAT_VEC2,        GL_FLOAT_VEC3,        GL_FLOAT_VEC4,
        GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4,
        GL_BOOL};
    size_t i = 0;
    while (i < COUNT_OF(TYPES) && TYPES[i] != type) {
        i++;
    }
    ProgramParameter added = {(uint8_t)(location - 1), (uint8_t)(1 + i % 4), .is_float = i < 4};
    ASSERT(i < COUNT_OF(TYPES) && added.first_word + added.word_count <= MAX_PARAMETER_WORDS);
    for (size_t k = 0; k < program->parameter_count; k++) {
        ProgramParameter other = program->parameters[k];
        ASSERT(other.first_word + other.word_count <= added.first_word ||
               added.first_word + added.word_count <= other.first_word);
    }
    program->parameters[program->parameter_count++] = added;
}

// Returns whether the uniform is a sampler, and so a binding. Any other may be a parameter.
static bool inspect_uniform(Program *program, GLuint index, Binding *binding) {
    GLenum type = (GLenum)property(program->id, GL_UNIFORM, index, GL_TYPE);
    GLint location = property(program->id, GL_UNIFORM, index, GL_LOCATION);
    binding->access = ACCESS_TEXELS;
    binding->is_texture = type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_ARRAY ||
                          type == GL_SAMPLER_2D_MULTISAMPLE || type == GL_SAMPLER_2D_SHADOW ||
                          type == GL_SAMPLER_3D;
    if (binding->is_texture || type == GL_SAMPLER_BUFFER || type == GL_INT_SAMPLER_BUFFER ||
        type == GL_UNSIGNED_INT_SAMPLER_BUFFER) {
        glGetUniformiv(program->id, location, (GLint *)&binding->index);
        return true;
    }
    // A block's members have no location, and 0 is that of glsl/dispatch.glsl's items. Some drivers
    // list built-in uniforms too.
    if (location > 0 && location <= MAX_PARAMETER_WORDS && strncmp(binding->name, "gl_", 3) != 0) {
        add_parameter(program, location, type);
    }
    return false;
}

static void find_bindings(Program *program, GLenum interface, const Source *sources, size_t count) {
    GLint resources = 0;
    glGetProgramInterfaceiv(program->id, interface, GL_ACTIVE_RESOURCES, &resources);
    for (GLuint i = 0; i < (GLuint)resources && program->binding_count < MAX_BINDINGS; i++) {
        Binding binding = {.access = ACCESS_UNIFORM};
        glGetProgramResourceName(program->id, interface, i, sizeof binding.name, NULL,
                                 binding.name);
        if (interface != GL_UNIFORM) {
            binding.index = (uint32_t)property(program->id, interface, i, GL_BUFFER_BINDING);
        } else if (!inspect_uniform(program, i, &binding)) {
            continue;
        }
        if (interface == GL_SHADER_STORAGE_BLOCK) {
            binding.access = storage_access(sources, count, binding.name);
        }
        program->bindings[program->binding_count++] = binding;
    }
}

// ---- Loading ----

static bool load(Program *program, const GlDevice *device, const Source *sources, size_t count,
                 const char *defines, ShoalError *error) {
    *program = (Program){0};
    uint64_t name = hash_text(HASH_START, defines);
    uint64_t text = HASH_START;
    for (size_t i = 0; i < count; i++) {
        if (!sources[i].text) {
            return FAIL(error, "there is no shader %s", sources[i].label);
        }
        name = hash_text(name, sources[i].label);
        text = hash_text(text, sources[i].text);
    }
    activity_report((Activity){"Compiling", .subject = sources[count - 1].label});
    CacheKey key = binary_key(device, name, text);
    *program = (Program){.id = glCreateProgram(), .label = sources[count - 1].label};
    glObjectLabel(GL_PROGRAM, program->id, -1, program->label);
    if (!load_binary(program->id, key)) {
        if (!build(device, program->id, sources, count, defines, error)) {
            program_destroy(program);
            return false;
        }
        store_binary(program->id, key);
    }
    find_bindings(program, GL_SHADER_STORAGE_BLOCK, sources, count);
    find_bindings(program, GL_UNIFORM_BLOCK, sources, count);
    find_bindings(program, GL_UNIFORM, sources, count);
    return true;
}

bool program_load_compute(Program *program, const GlDevice *device, const char *path,
                          const char *defines, ShoalError *error) {
    const Source source = {GL_COMPUTE_SHADER, path, embedded_find(embedded_shaders, path)};
    if (!load(program, device, &source, 1, defines, error)) {
        return false;
    }
    GLint size[3] = {0};
    glGetProgramiv(program->id, GL_COMPUTE_WORK_GROUP_SIZE, size);
    program->group_size = (uint32_t)size[0];
    return true;
}

bool program_load_graphics(Program *program, const GlDevice *device, const char *vertex_path,
                           const char *fragment_path, const char *defines, ShoalError *error) {
    const Source sources[] = {
        {GL_VERTEX_SHADER, vertex_path, embedded_find(embedded_shaders, vertex_path)},
        {GL_FRAGMENT_SHADER, fragment_path, embedded_find(embedded_shaders, fragment_path)},
    };
    if (!load(program, device, sources, COUNT_OF(sources), defines, error)) {
        return false;
    }
    glGenVertexArrays(1, &program->empty_vertex_array);
    return true;
}

void program_destroy(Program *program) {
    // A deleted program lives on while it is current. Code that then saves and restores the current
    // program, as Dear ImGui does, would restore one that no longer exists.
    GLint current = 0;
    if (program->id) {
        glGetIntegerv(GL_CURRENT_PROGRAM, &current);
    }
    if (current && (GLuint)current == program->id) {
        glUseProgram(0);
    }
    glDeleteProgram(program->id);
    glDeleteVertexArrays(1, &program->empty_vertex_array);
    *program = (Program){0};
}
