#include "render/fish/splats.h"

// As glsl/render/splat/splat_batches.comp declares it.
typedef struct {
    uint32_t blend_command[4]; // draws one triangle, if there are splats
    SplatCommands commands[MAX_SPECIES];
} SplatCommandsBlock;

static size_t commands_offset(uint32_t species) {
    return offsetof(SplatCommandsBlock, commands) + species * sizeof(SplatCommands);
}

static int divide_up(int whole, int part) {
    return (whole + part - 1) / part;
}

static size_t cell_count(SplatGrid grid) {
    return (size_t)grid.columns * (size_t)grid.rows;
}

static uint32_t tile_count(SplatGrid grid) {
    return (uint32_t)(grid.tile_columns * divide_up(grid.rows, SPLAT_TILE));
}

void splats_reset(Splats *splats, RenderContext *context, SpeciesDraw *species_draws) {
    GlDevice *device = context->device;
    const Model *model = &context->world->model;
    SplatCommandsBlock block = {.blend_command = {3}};
    uint32_t tiles = 0;
    uint32_t batches = 0;
    for (uint32_t i = 0; i < model->species_count; i++) {
        block.commands[i] = (SplatCommands){.sparse_groups = {0, 1, 1}, .dense_groups = {0, 1, 1}};
        species_draws[i].first_tile = tiles;
        species_draws[i].first_batch = batches;
        tiles += tile_count(splats->grid);
        batches += model->slots[i].count / MIN_DENSE_SPLATS;
    }
    size_t slot_bytes = model->fish_count * sizeof(uint32_t);
    render_reserve(context, &splats->fish_tiles, "fish_tiles", slot_bytes);
    render_reserve(context, &splats->list, "splats", slot_bytes);
    render_reserve(context, &splats->batches, "splat_batches", batches * sizeof(SplatBatch));
    render_reserve(context, &splats->tiles, "splat_tiles", tiles * sizeof(uint32_t));
    render_reserve(context, &splats->commands, "splat_commands", sizeof block);
    buffer_clear(device, &splats->tiles);
    buffer_upload(device, &splats->commands, 0, commands_offset(model->species_count), &block);
}

// clang-format off
void splats_sort(Splats *splats, RenderContext *context) {
    const Model *model = &context->world->model;
    Pass pass = RENDER_PASS(context, RENDER_SPLAT_BATCHES, BUFFERS(SPECIES_USE(context),
        {"Tiles",              &splats->tiles,    ACCESS_WRITE},
        {"Batches",            &splats->batches,  ACCESS_WRITE},
        {"SplatCommandsBlock", &splats->commands, ACCESS_WRITE}));
    for (uint32_t i = 0; i < model->species_count; i++) {
        select_species(context, pass, i);
        pass_dispatch(pass, 0, tile_count(splats->grid));
    }
    pass_end(pass);

    pass = RENDER_PASS(context, RENDER_SPLAT_SORT, BUFFERS(
        {"FishTiles", &splats->fish_tiles, ACCESS_READ},
        {"Tiles",     &splats->tiles,      ACCESS_WRITE},
        {"Splats",    &splats->list,       ACCESS_WRITE}));
    pass_dispatch(pass, 0, model->fish_count);
    pass_end(pass);
}

// `groups` is the offset in SplatCommands of the stage's indirect dispatch.
static void sum_with(Splats *splats, RenderContext *context, const FishModel *models,
                     RenderStage stage, size_t groups) {
    Pass pass = RENDER_PASS(context, stage,
        BUFFERS(FISH_USES(context),
            {"SplatLights",        &splats->lights,   ACCESS_WRITE},
            {"SplatCovers",        &splats->covers,   ACCESS_WRITE},
            {"SplatDepths",        &splats->depths,   ACCESS_WRITE},
            {"Splats",             &splats->list,     ACCESS_READ},
            {"Batches",            &splats->batches,  ACCESS_READ},
            {"SplatCommandsBlock", &splats->commands, ACCESS_READ},
            {NULL,                 &splats->commands, ACCESS_COMMANDS}),
        TEXTURES(LIGHT_USES(context), {"depths", &context->solids.depth}, {"skin", NULL}));
    for (uint32_t i = 0; i < context->world->model.species_count; i++) {
        select_species(context, pass, i);
        pass_select_texture(pass, "skin", models[i].flank.id ? &models[i].flank : &models[i].skin);
        pass_dispatch_indirect(pass, &splats->commands, commands_offset(i) + groups);
    }
    pass_end(pass);
}

// Another program's depths are not known while the splats are summed, so they are tested here.
void splats_blend(Splats *splats, RenderContext *context) {
    Pass pass = RENDER_PASS(context, RENDER_SPLAT_BLEND,
        BUFFERS(FRAME_USES(context),
            {"splat_lights", &splats->lights,   ACCESS_TEXELS},
            {"splat_covers", &splats->covers,   ACCESS_TEXELS},
            {"SplatDepths",  &splats->depths,   ACCESS_WRITE},
            {NULL,           &splats->commands, ACCESS_COMMANDS}),
        .target = context->target, .depth = context->is_embedded ? DEPTH_TEST : DEPTH_IGNORE, .blend = BLEND_OVER);
    pass_draw(pass, (DrawCall){.count = 1, .commands = &splats->commands});
    pass_end(pass);
}
// clang-format on

void splats_sum(Splats *splats, RenderContext *context, const FishModel *models) {
    GlDevice *device = context->device;
    size_t depths = context->env.keeps_depths ? cell_count(splats->grid) : 1;
    render_reserve(context, &splats->depths, "splat_depths", depths * sizeof(uint32_t));
    if (context->env.keeps_depths) {
        buffer_clear(device, &splats->depths);
    }
    buffer_clear(device, &splats->lights);
    buffer_clear(device, &splats->covers);
    sum_with(splats, context, models, RENDER_SPLAT_SPARSE, offsetof(SplatCommands, sparse_groups));
    sum_with(splats, context, models, RENDER_SPLAT_DENSE, offsetof(SplatCommands, dense_groups));
}

uint64_t splats_count(Splats *splats, RenderContext *context) {
    uint32_t species_count = context->world->model.species_count;
    SplatCommandsBlock block;
    buffer_download(context->device, &splats->commands, 0, commands_offset(species_count), &block);
    uint64_t count = 0;
    for (uint32_t i = 0; i < species_count; i++) {
        count += (uint64_t)block.commands[i].sparse_count + block.commands[i].dense_count;
    }
    return count;
}

static void create_cells(Buffer *buffer, RenderContext *context, const char *label, size_t bytes,
                         TexelFormat format) {
    buffer_destroy(buffer); // or else it would never shrink
    render_reserve(context, buffer, label, bytes);
    buffer_add_texture(buffer, format);
}

// A picture whose cells would not fit a storage block or a buffer texture gets coarser ones.
void splats_resize(Splats *splats, RenderContext *context, int width, int height) {
    if (splats->width == width && splats->height == height) {
        return;
    }
    splats->width = width;
    splats->height = height;
    ASSERT(width > 0 && height > 0);
    GlDevice *device = context->device;
    const size_t light_size = 4 * sizeof(uint32_t);
    SplatGrid grid = {0};
    do {
        grid.cell_side++;
        grid.columns = divide_up(width, grid.cell_side);
        grid.rows = divide_up(height, grid.cell_side);
    } while (cell_count(grid) * light_size > device->limits.storage_block_bytes ||
             cell_count(grid) > device->limits.buffer_texels);
    grid.tile_columns = divide_up(grid.columns, SPLAT_TILE);
    splats->grid = grid;
    create_cells(&splats->lights, context, "splat_lights", cell_count(grid) * light_size,
                 FORMAT_RGBA32UI);
    create_cells(&splats->covers, context, "splat_covers", cell_count(grid) * sizeof(uint32_t),
                 FORMAT_R32UI);
}
