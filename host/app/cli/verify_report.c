#include "app/cli/verify_report.h"

#include "app/cli/messages.h"
#include "sim/gpu/probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

bool verify_report_begin(VerifyReport *report, bool json, GlDevice *device, ShoalError *error) {
    Arithmetic arithmetic = {0};
    if (device && !probe_arithmetic(device, &arithmetic, error)) {
        return false;
    }
    *report = (VerifyReport){.json = json ? cJSON_CreateObject() : NULL};
    if (device && json) {
        json_add_text(report->json, "device", device->name);
        cJSON_AddBoolToObject(report->json, "rounds_to_nearest", arithmetic.rounds_to_nearest);
        cJSON_AddBoolToObject(report->json, "honors_precise", arithmetic.honors_precise);
    } else if (device) {
        printf("%s, OpenGL %s\n  %s to nearest, and %s `precise`\n\n", device->name,
               device->version, arithmetic.rounds_to_nearest ? "rounds" : "DOES NOT round",
               arithmetic.honors_precise ? "honors" : "IGNORES");
    }
    report->scenes = json ? cJSON_AddArrayToObject(report->json, "scenes") : NULL;
    return true;
}

static bool ran_both(const SceneResult *result) {
    return result->ran[BACKEND_GPU] && result->ran[BACKEND_CPU];
}

static bool has_same_bits(const SceneResult *result) {
    return result->verdicts[BACKEND_GPU].trail == result->verdicts[BACKEND_CPU].trail;
}

static void add_verdict(cJSON *json, const Verdict *verdict) {
    cJSON_AddBoolToObject(json, "passed", !verdict_fault(verdict));
    cJSON_AddNumberToObject(json, "compared", (double)verdict->compared);
    cJSON_AddNumberToObject(json, "near_threshold", (double)verdict->excused);
    cJSON_AddNumberToObject(json, "capped", (double)verdict->capped);
    cJSON_AddNumberToObject(json, "mismatched", (double)verdict->mismatched);
    if (verdict_fault(verdict)) {
        json_add_text(json, "fault", verdict_fault(verdict));
    }
}

static cJSON *scene_json(const SceneResult *result) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "scene", result->name);
    cJSON_AddNumberToObject(json, "fish", result->count);
    cJSON_AddBoolToObject(json, "reduced", result->full_count != 0);
    cJSON_AddNumberToObject(json, "steps", result->plan.steps);
    json_add_sampling(json, result->sampled);
    for (int backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        if (result->ran[backend]) {
            add_verdict(cJSON_AddObjectToObject(json, BACKEND_NAMES[backend]),
                        &result->verdicts[backend]);
        }
    }
    if (ran_both(result)) {
        cJSON_AddBoolToObject(json, "same_bits", has_same_bits(result));
    }
    cJSON *searches = result->searches.steps ? cJSON_AddObjectToObject(json, "searches") : NULL;
    for (uint32_t kind = SEARCH_DEFAULT; searches && kind < SEARCH_KINDS; kind++) {
        cJSON *search = cJSON_AddObjectToObject(searches, SEARCH_NAMES[kind]);
        cJSON_AddBoolToObject(search, "passed", !result->searches.failed[kind]);
        cJSON_AddBoolToObject(search, "same_bits", result->searches.same_bits[kind]);
    }
    return json;
}

static void print_verdict(const char *backend, const Verdict *verdict) {
    const char *fault = verdict_fault(verdict);
    printf("  %s  %s  %" PRIu64 " fish-steps compared, %" PRIu64 " near a threshold, %" PRIu64
           " capped\n",
           backend, fault ? "FAIL" : "pass", verdict->compared, verdict->excused, verdict->capped);
    if (fault) {
        printf("             %s\n", fault);
        return;
    }
    printf("             of the tolerance, at most");
    for (int check = 0; check < CHECK_KINDS; check++) {
        printf(" %s %.0f%%%c", CHECK_NAMES[check], ceil(100 * verdict->worst[check]),
               check + 1 < CHECK_KINDS ? ',' : '\n');
    }
}

static void print_searches(const SearchVerdict *verdict) {
    bool all_passed = true;
    for (uint32_t kind = SEARCH_DEFAULT; kind < SEARCH_KINDS; kind++) {
        if (verdict->failed[kind]) {
            printf(
                "  search %s  FAIL  its bits differ, so `auto` will not pick it on this device\n",
                SEARCH_NAMES[kind]);
            all_passed = false;
        }
    }
    if (all_passed) {
        printf("  all %d searches agree with %s\n", SEARCH_KINDS - SEARCH_DEFAULT,
               verdict->same_bits[SEARCH_DEFAULT] ? "cpu" : "one another, but not with cpu");
    }
}

static void print_scene(const SceneResult *result) {
    printf("%s: %u fish", result->name, result->count);
    if (result->full_count) {
        printf(" (reduced from %" PRIu64 "; name the scene to check them all)", result->full_count);
    }
    printf(", %u steps", result->plan.steps);
    if (result->plan.sample < result->count) {
        printf(", a sample of about %u a step", result->plan.sample);
    }
    putchar('\n');
    for (int backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        if (result->ran[backend]) {
            print_verdict(BACKEND_NAMES[backend], &result->verdicts[backend]);
        }
    }
    if (ran_both(result)) {
        printf("  gpu and cpu %s\n", has_same_bits(result)
                                         ? "agree bit for bit"
                                         : "DIFFER in their bits, so their long runs will part");
    }
    if (result->sampled > 0) {
        printf("  in %" PRIu64 " fish-steps " SHOAL_SAMPLED_CROWD "\n", result->sampled);
    }
    if (result->searches.steps > 0) {
        print_searches(&result->searches);
    }
    putchar('\n');
    fflush(stdout);
}

void verify_report_scene(VerifyReport *report, const SceneResult *result) {
    for (int backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        report->checks += result->ran[backend];
        report->failures += result->ran[backend] && verdict_fault(&result->verdicts[backend]);
    }
    for (uint32_t kind = SEARCH_DEFAULT; result->searches.steps && kind < SEARCH_KINDS; kind++) {
        report->checks++;
        report->failures += result->searches.failed[kind];
    }
    if (report->json) {
        cJSON_AddItemToArray(report->scenes, scene_json(result));
    } else {
        print_scene(result);
    }
}

bool verify_report_end(VerifyReport *report, bool complete, ShoalError *error) {
    bool passed = complete && report->failures == 0;
    if (report->json) {
        cJSON_AddBoolToObject(report->json, "passed", passed);
        return json_print(report->json, error);
    }
    fputs(passed ? "Every check passed.\n" : "", stdout);
    return true;
}
