#include "app/cli/commands.h"

#include "app/cli/json.h"
#include "gl/device.h"
#include "sim/gpu/gpu.h"

static void print_device(int number, const GlDevice *device, const Scene *scene) {
    const GlLimits *limits = &device->limits;
    printf("%d  %s\n", number, device->name);
    printf("   kind            %s\n", DEVICE_KIND_NAMES[device->kind]);
    printf("   OpenGL          %s\n", device->version);
    printf("   most fish       %u\n", gpu_capacity(device, scene));
    printf("   storage blocks  %u of %.0f MiB\n", limits->storage_blocks,
           (double)limits->storage_block_bytes / (1 << 20));
    printf("   buffer texture  %u texels\n", limits->buffer_texels);
    printf("   work groups     %u of %u invocations\n", limits->work_groups, limits->group_size);
    printf("   pictures        %u a side, %u samples\n", limits->picture_side, limits->samples);
    printf("   searches       ");
    for (uint32_t kind = SEARCH_DEFAULT; kind < SEARCH_KINDS; kind++) {
        printf(" %s", SEARCH_NAMES[kind]);
    }
    putchar('\n');
}

static cJSON *device_json(int number, const GlDevice *device, const Scene *scene) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "number", number);
    json_add_text(json, "name", device->name);
    json_add_text(json, "kind", DEVICE_KIND_NAMES[device->kind]);
    json_add_text(json, "opengl", device->version);
    cJSON_AddNumberToObject(json, "max_fish", gpu_capacity(device, scene));
    cJSON_AddItemToObject(
        json, "searches",
        cJSON_CreateStringArray(SEARCH_NAMES + SEARCH_DEFAULT, SEARCH_KINDS - SEARCH_DEFAULT));
    return json;
}

static bool devices_command(const Options *options, ShoalError *error) {
    bool json = options_has(options, OPTION_JSON);
    // Open water takes the most buckets, so the count that is printed fits any one species.
    Scene *scene = scene_parse("devices", "[world]\nwalls = open\n[species any]", NULL, 0, error);
    if (!scene) {
        return false;
    }
    int count = os_context_count();
    bool any = false;
    cJSON *list = json ? cJSON_CreateArray() : NULL;
    // With no device at all, trying the first one gives the reason.
    for (int number = 0; number < count || number == 0; number++) {
        GlDevice *device = headless_open_number(number, false, NULL, error);
        if (device && json) {
            cJSON_AddItemToArray(list, device_json(number, device, scene));
        } else if (device) {
            print_device(number, device, scene);
        } else if (count > 1) {
            fprintf(json ? stderr : stdout, "%d  not usable: %s\n", number, error->message);
        }
        fflush(stdout); // the next driver may crash
        any |= device != NULL;
        headless_close(device);
    }
    scene_free(scene);
    return (!json || json_print(list, error)) && any;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .usage = "[--json]",
    .summary = "list the OpenGL devices and their limits",
    .details = "Lists the OpenGL devices that --device chooses from, and their limits.",
    .helps = {[OPTION_JSON] = "print a JSON list, with an object for each device"},
    .run = devices_command,
};
