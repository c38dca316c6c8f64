// What a command says when `crowds = sample` has taken effect, in so many fish-steps.
#ifndef SHOAL_APP_CLI_SAMPLING_H
#define SHOAL_APP_CLI_SAMPLING_H

#include "api/private.h"
#include "app/cli/json.h"

#include <inttypes.h>
#include <stdio.h>

static inline void sampling_print(uint64_t sampled) {
    if (sampled > 0) {
        fprintf(stderr, "shoal: in %" PRIu64 " fish-steps " SAMPLED_CROWD "\n", sampled);
    }
}

static inline void sampling_add_json(cJSON *json, uint64_t sampled) {
    cJSON_AddNumberToObject(json, "crowded", (double)sampled);
    cJSON_AddBoolToObject(json, "neighbors_estimated", sampled > 0);
}

#endif
