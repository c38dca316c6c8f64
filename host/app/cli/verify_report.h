// What `verify` prints, for people or as JSON, a scene at a time.
#ifndef SHOAL_APP_CLI_VERIFY_REPORT_H
#define SHOAL_APP_CLI_VERIFY_REPORT_H

#include "app/cli/json.h"
#include "sim/analysis/verify.h"
#include "sim/gpu/search_verify.h"

typedef struct {
    const char *name;
    uint32_t count;
    uint64_t full_count; // the scene's own if it was reduced, else 0
    VerifyPlan plan;
    bool ran[2]; // gpu, cpu
    Verdict verdicts[2];
    uint64_t sampled; // fish-steps, on either backend
    SearchVerdict searches;
} SceneResult;

typedef struct {
    cJSON *json, *scenes; // NULL for people
    uint32_t checks, failures;
} VerifyReport;

// Probes the arithmetic of `device`, unless that is NULL.
bool verify_report_begin(VerifyReport *report, bool json, GlDevice *device, ShoalError *error);
void verify_report_scene(VerifyReport *report, const SceneResult *result);
bool verify_report_end(VerifyReport *report, bool complete, ShoalError *error);

#endif
