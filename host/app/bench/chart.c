#include "app/bench/report_file.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

// In pixels. A plot lies within its panel.
enum {
    PANEL_WIDTH = 440,
    PANEL_HEIGHT = 300,
    COLUMNS = 2,
    LEFT = 62,
    TOP = 34,
    PLOT_WIDTH = 356,
    PLOT_HEIGHT = 220
};
enum { LINE_HEIGHT = 20, LONGEST_BAR = 230 };

static const char *const BACKENDS[] = {"gpu", "cpu", "baseline"};
static const char *const DASHES[] = {"none", "7 4", "2 4"};
static const char *const COLORS[MAX_COMPARED] = {"#0b6fa4", "#d9651a", "#1f9160", "#b0357f",
                                                 "#6a4cc0", "#9a7d0a", "#c22f2f", "#4d5a63"};

typedef struct {
    FILE *file;
    const Report *reports;
    size_t count;
} Chart;

// In powers of ten.
typedef struct {
    double low, high;
} Range;

typedef struct {
    const Result *first; // the first result that it shows
    Range fish, ms;
    double max_ms;
    bool has_one_count;
} Panel;

void markup_write_text(FILE *file, const char *text) {
    while (*text) {
        uint32_t code = text_next_character(&text);
        code = (code < ' ' && code != '\n') || code == 0xFFFE || code == 0xFFFF ? ' ' : code;
        fprintf(file, code < 0x7F && !strchr("<>&\"'", (int)code) ? "%c" : "&#%u;", code);
    }
}

// Returns each result of every report in turn, and then NULL.
static const Result *result_at(Chart chart, size_t index) {
    for (const Report *report = chart.reports; report < chart.reports + chart.count; report++) {
        if (index < report->result_count) {
            return &report->results[index];
        }
        index -= report->result_count;
    }
    return NULL;
}

static Range widened(Range range, double value) {
    return (Range){fmin(range.low, floor(log10(value))), fmax(range.high, floor(log10(value)) + 1)};
}

static Panel panel_of(Chart chart, const Result *member) {
    Panel panel = {NULL, {HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}, 0, true};
    const Result *result = NULL;
    for (size_t i = 0; (result = result_at(chart, i)); i++) {
        if (result_same_workload(result, member)) {
            panel.first = panel.first ? panel.first : result;
            panel.fish = widened(panel.fish, result->fish);
            panel.ms = widened(panel.ms, result->ms);
            panel.max_ms = fmax(panel.max_ms, result->ms);
            panel.has_one_count &= result->fish == member->fish;
        }
    }
    return panel;
}

static double x_of(Panel panel, double fish) {
    return LEFT + PLOT_WIDTH * (log10(fish) - panel.fish.low) / (panel.fish.high - panel.fish.low);
}

static double y_of(Panel panel, double ms) {
    return TOP + PLOT_HEIGHT * (panel.ms.high - log10(ms)) / (panel.ms.high - panel.ms.low);
}

static void write_axes(FILE *file, Panel panel) {
    for (int power = (int)panel.fish.low; power <= (int)panel.fish.high; power++) {
        double x = x_of(panel, pow(10, power));
        int group = (power >= 3) + (power >= 6);
        fprintf(file,
                "<path d='M%.1f %dv%d' stroke='#d8dee2'/><text x='%.1f' y='%d' "
                "text-anchor='middle'>%g%s</text>\n",
                x, TOP, PLOT_HEIGHT, x, TOP + PLOT_HEIGHT + 16, pow(10, power - 3 * group),
                (const char *[]){"", "k", "M"}[group]);
    }
    for (int power = (int)panel.ms.low; power <= (int)panel.ms.high; power++) {
        double y = y_of(panel, pow(10, power));
        fprintf(file,
                "<path d='M%d %.1fh%d' stroke='#d8dee2'/><text x='%d' y='%.1f' "
                "text-anchor='end'>%g %s</text>\n",
                LEFT, y, PLOT_WIDTH, LEFT - 5, y + 4, pow(10, power < 3 ? power : power - 3),
                power < 3 ? "ms" : "s");
    }
    fprintf(file, "<text x='%d' y='%d' text-anchor='middle'>fish</text>\n", LEFT + PLOT_WIDTH / 2,
            TOP + PLOT_HEIGHT + 32);
}

// The quickest result at the next count above `fish`, or NULL.
static const Result *next_point(const Report *report, Panel panel, const char *backend,
                                double fish) {
    const Result *next = NULL;
    for (size_t i = 0; i < report->result_count; i++) {
        const Result *result =
            report_best_like(report, panel.first, backend, report->results[i].fish);
        if (result && result->fish > fish && (!next || result->fish < next->fish)) {
            next = result;
        }
    }
    return next;
}

static void write_mark(FILE *file, size_t backend, double x, double y) {
    static const char *const MARKS[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z",
                                        "m0-4.5l4.5 8h-9z"};
    fprintf(file, "<path d='M%.1f %.1f%s' stroke='none'/>\n", x, y, MARKS[backend]);
}

static void begin_series(FILE *file, size_t report, size_t backend) {
    fprintf(file, "<g fill='%s' stroke='%s' stroke-width='2' stroke-dasharray='%s'>\n",
            COLORS[report], COLORS[report], DASHES[backend]);
}

static void write_series(Chart chart, Panel panel, size_t report, size_t backend) {
    const Result *last = NULL;
    const Result *point = NULL;
    begin_series(chart.file, report, backend);
    for (; (point = next_point(&chart.reports[report], panel, BACKENDS[backend],
                               last ? last->fish : 0));
         last = point) {
        double x = x_of(panel, point->fish);
        double y = y_of(panel, point->ms);
        if (last) {
            fprintf(chart.file, "<path d='M%.1f %.1fL%.1f %.1f'/>\n", x_of(panel, last->fish),
                    y_of(panel, last->ms), x, y);
        }
        write_mark(chart.file, backend, x, y);
    }
    fputs("</g>\n", chart.file);
}

static const Result *bar_of(Chart chart, Panel panel, size_t series) {
    return next_point(&chart.reports[series / COUNT_OF(BACKENDS)], panel,
                      BACKENDS[series % COUNT_OF(BACKENDS)], 0);
}

// A panel with a single count has no line to draw, so it shows bars.
static void write_bars(Chart chart, Panel panel) {
    const size_t series = chart.count * COUNT_OF(BACKENDS);
    int bars = 0;
    for (size_t i = 0; i < series; i++) {
        bars += bar_of(chart, panel, i) != NULL;
    }
    const double pitch = fmin(PLOT_HEIGHT / fmax(bars, 1), 2 * LINE_HEIGHT);
    double y = TOP;
    for (size_t i = 0; i < series; i++) {
        const Result *bar = bar_of(chart, panel, i);
        if (!bar) {
            continue;
        }
        size_t report = i / COUNT_OF(BACKENDS);
        double width = LONGEST_BAR * bar->ms / panel.max_ms;
        fprintf(chart.file,
                "<rect x='%d' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>"
                "<text x='%.1f' y='%.1f'>%c, %s: %.*f ms</text>\n",
                LEFT, y, width, 0.7 * pitch, COLORS[report], LEFT + width + 6, y + 0.35 * pitch + 4,
                'A' + (int)report, BACKENDS[i % COUNT_OF(BACKENDS)],
                (bar->ms < 100) + (bar->ms < 10), bar->ms);
        y += pitch;
    }
}

static void write_panel(Chart chart, Panel panel, int x, int y) {
    fprintf(
        chart.file,
        "<g transform='translate(%d %d)'><text x='%d' y='%d' font-size='14' font-weight='bold'>", x,
        y, LEFT, TOP - 10);
    markup_write_text(chart.file, panel.first->workload);
    Label version;
    fputs(", version ", chart.file);
    markup_write_text(chart.file, result_version(panel.first, version));
    if (panel.first->width > 0) {
        fprintf(chart.file, ", %.0f &#215; %.0f", panel.first->width, panel.first->height);
    }
    if (panel.has_one_count) {
        fprintf(chart.file, ", %.0f fish</text>\n", panel.first->fish);
        write_bars(chart, panel);
    } else {
        fputs("</text>\n", chart.file);
        write_axes(chart.file, panel);
        for (size_t i = 0; i < chart.count * COUNT_OF(BACKENDS); i++) {
            write_series(chart, panel, i / COUNT_OF(BACKENDS), i % COUNT_OF(BACKENDS));
        }
    }
    fputs("</g>\n", chart.file);
}

static bool has_backend(const Report *report, const char *backend) {
    for (size_t i = 0; i < report->result_count; i++) {
        if (strcmp(report->results[i].backend, backend) == 0) {
            return true;
        }
    }
    return false;
}

static void write_title(FILE *file, const Report *report, size_t number, int y) {
    fprintf(file, "<text x='%d' y='%d' font-size='14' font-weight='bold' fill='%s'>%c", LEFT, y + 4,
            COLORS[number], 'A' + (int)number);
    if (report->score > 0) {
        fprintf(file, ", score %.*f (version %g%s)", report->score < 100, report->score,
                report->score_version, report->score_steady ? "" : ", not steady");
    }
    fputs(*report->label ? ": " : "", file);
    markup_write_text(file, report->label);
    fputs("</text>\n", file);
}

// Each report has a title, and a line for each backend that it ran.
static void write_legend(Chart chart) {
    int y = 0;
    for (size_t i = 0; i < chart.count * COUNT_OF(BACKENDS); i++) {
        size_t report = i / COUNT_OF(BACKENDS);
        size_t backend = i % COUNT_OF(BACKENDS);
        if (backend == 0) {
            y += LINE_HEIGHT;
            write_title(chart.file, &chart.reports[report], report, y);
        }
        if (!has_backend(&chart.reports[report], BACKENDS[backend])) {
            continue;
        }
        y += LINE_HEIGHT;
        begin_series(chart.file, report, backend);
        fprintf(chart.file, "<path d='M%d %dh40'/>\n", LEFT, y);
        write_mark(chart.file, backend, LEFT + 20, y);
        fprintf(chart.file, "</g><text x='%d' y='%d'>%s: ", LEFT + 48, y + 4, BACKENDS[backend]);
        markup_write_text(chart.file, report_machine(&chart.reports[report], BACKENDS[backend]));
        fputs("</text>\n", chart.file);
    }
}

void chart_write(FILE *file, const Report *reports, size_t count) {
    Chart chart = {file, reports, count};
    const Result *result = NULL;
    int panels = 0;
    for (size_t i = 0; (result = result_at(chart, i)); i++) {
        panels += panel_of(chart, result).first == result;
    }
    int top = LINE_HEIGHT * (int)(count + 1);
    for (size_t i = 0; i < count * COUNT_OF(BACKENDS); i++) {
        top += LINE_HEIGHT *
               has_backend(&reports[i / COUNT_OF(BACKENDS)], BACKENDS[i % COUNT_OF(BACKENDS)]);
    }
    int height = top + PANEL_HEIGHT * ((panels + COLUMNS - 1) / COLUMNS);
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#1d2a33'>\n<rect width='100%%' "
            "height='100%%' fill='white'/>\n",
            COLUMNS * PANEL_WIDTH, height, COLUMNS * PANEL_WIDTH, height);
    write_legend(chart);
    panels = 0;
    for (size_t i = 0; (result = result_at(chart, i)); i++) {
        Panel panel = panel_of(chart, result);
        if (panel.first == result) {
            write_panel(chart, panel, panels % COLUMNS * PANEL_WIDTH,
                        top + panels / COLUMNS * PANEL_HEIGHT);
            panels++;
        }
    }
    fputs("</svg>\n", file);
}
