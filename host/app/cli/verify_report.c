#include "app/cli/verify_report.h"

#include "app/cli/json.h"

#include "sim/gpu/probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static bool report_device(const VerifyReport *report, GlDevice *device, ShoalError *error) {
    Arithmetic arithmetic;
    if (!probe_arithmetic(device, &arithmetic, error)) {
        return false;
    }
    if (report->json) {
        putchar('{');
        json_print_text("device", device->name);
        printf(", \"rounds_to_nearest\": %s, \"honors_precise\": %s, ",
               truth(arithmetic.rounds_to_nearest), truth(arithmetic.honors_precise));
    } else {
        printf("%s, OpenGL %s\n  %s to nearest, and %s `precise`\n\n", device->name,
               device->version, arithmetic.rounds_to_nearest ? "rounds" : "DOES NOT round",
               arithmetic.honors_precise ? "honors" : "IGNORES");
    }
    return true;
}

bool verify_report_begin(VerifyReport *report, GlDevice *device, ShoalError *error) {
    if (device && !report_device(report, device, error)) {
        return false;
    }
    if (report->json) {
        printf("%s\"scenes\": [", device ? "" : "{");
    }
    return true;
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

static void print_verdict_json(const char *backend, const Verdict *verdict) {
    const char *fault = verdict_fault(verdict);
    printf(", \"%s\": {\"passed\": %s, \"compared\": %" PRIu64 ", \"near_threshold\": %" PRIu64
           ", \"capped\": %" PRIu64 ", \"mismatched\": %" PRIu64,
           backend, truth(!fault), verdict->compared, verdict->excused, verdict->capped,
           verdict->mismatched);
    if (fault) {
        printf(", ");
        json_print_text("fault", fault);
    }
    putchar('}');
}

static void print_heading(const VerifyReport *report, const SceneResult *result) {
    if (report->json) {
        printf("%s{", report->checks ? ", " : "");
        json_print_text("scene", result->name);
        printf(", \"fish\": %u, \"reduced\": %s, \"steps\": %u", result->count,
               truth(result->full_count != 0), result->plan.steps);
        return;
    }
    printf("%s: %u fish", result->name, result->count);
    if (result->full_count) {
        printf(" (reduced from %" PRIu64 "; name the scene to check them all)", result->full_count);
    }
    printf(", %u steps", result->plan.steps);
    if (result->plan.sample < result->count) {
        printf(", a sample of about %u a step", result->plan.sample);
    }
    putchar('\n');
}

static void report_searches(VerifyReport *report, const SearchVerdict *verdict) {
    uint32_t failures = 0;
    for (uint32_t kind = SEARCH_DEFAULT; kind < SEARCH_KINDS; kind++) {
        if (report->json) {
            printf("%s\"%s\": {\"passed\": %s, \"same_bits\": %s}%s",
                   kind == SEARCH_DEFAULT ? ", \"searches\": {" : ", ", SEARCH_NAMES[kind],
                   truth(!verdict->failed[kind]), truth(verdict->same_bits[kind]),
                   kind + 1 == SEARCH_KINDS ? "}" : "");
        } else if (verdict->failed[kind]) {
            printf(
                "  search %s  FAIL  its bits differ, so `auto` will not pick it on this device\n",
                SEARCH_NAMES[kind]);
        }
        report->checks++;
        failures += verdict->failed[kind];
    }
    if (!report->json && failures == 0) {
        printf("  all %d searches agree with %s\n", SEARCH_KINDS - SEARCH_DEFAULT,
               verdict->same_bits[SEARCH_DEFAULT] ? "cpu" : "one another, but not with cpu");
    }
    report->failures += failures;
}

void verify_report_scene(VerifyReport *report, const SceneResult *result) {
    print_heading(report, result);
    for (int backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        if (result->ran[backend]) {
            (report->json ? print_verdict_json : print_verdict)(BACKEND_NAMES[backend],
                                                                &result->verdicts[backend]);
            report->checks++;
            report->failures += verdict_fault(&result->verdicts[backend]) != NULL;
        }
    }
    if (result->ran[BACKEND_GPU] && result->ran[BACKEND_CPU]) {
        bool same = result->verdicts[BACKEND_GPU].trail == result->verdicts[BACKEND_CPU].trail;
        if (report->json) {
            printf(", \"same_bits\": %s", truth(same));
        } else {
            printf("  gpu and cpu %s\n",
                   same ? "agree bit for bit"
                        : "DIFFER in their bits, so their long runs will part");
        }
    }
    if (result->searches.steps > 0) {
        report_searches(report, &result->searches);
    }
    putchar(report->json ? '}' : '\n');
    fflush(stdout);
}

void verify_report_end(const VerifyReport *report, bool complete) {
    bool passed = complete && report->failures == 0;
    if (report->json) {
        printf("], \"passed\": %s}\n", truth(passed));
    } else if (passed) {
        puts("Every check passed.");
    }
}
