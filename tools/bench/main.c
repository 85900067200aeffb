/* The list of scenes, their timing and their report. */
#include "bench.h"

#include "base/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    bool (*run)(const char *scene);
    const char *summary;
} scenes[] = {
    {"crowd", bench_crowd, "100,000 guards, 1% of them with new inputs each tick"},
    {"crowd-10k", bench_crowd, "10,000 of them"},
    {"crowd-1m", bench_crowd, "1,000,000 of them"},
    {"crowd-drift", bench_crowd, "every guard's distance also moves each tick"},
    {"crowd-update", bench_crowd, "a batch update in each state moves a float"},
    {"crowd-bounds", bench_crowd, "the crowd against a switch behind a table of bounds"},
    {"guard-distance", bench_crowd, "10,000 guards that measure the distance to moving foes"},
    {"guard-statement", bench_crowd, "10,000 with an UPDATE statement in each state"},
    {"guard-callback", bench_crowd, "10,000 with an update callback in each state"},
    {"conditions", bench_conditions, "10,000 targets that wait for each kind of condition"},
#ifdef BENCH_HAS_MSM
    {"crowd-msm", bench_crowd, "the crowd against Boost.MSM"},
#endif
    {"crowd-basic", bench_crowd_basic, "the crowd written in AntBASIC, against the one in C"},
#ifdef BENCH_HAS_LUA
    {"crowd-lua", bench_crowd_lua, "the crowd written in Luau, against the one in C"},
#endif
    {"crowd-rich", bench_crowd_rich, "20 states on two levels, 6 variables, a lock and events"},
    {"ping", bench_ping, "one machine changing between two states"},
    {"ping-event", bench_ping_event, "the same by an event's name, against a change by number"},
    {"ping-event-id", bench_ping_event, "the same by an event's number"},
    {"lone", bench_lone, "10,000 guards as lone machines, each with an update callback"},
    {"lone-set", bench_lone, "the same, with a variable set by name before each update"},
    {"chart-size", bench_chart_size, "building and changing with 10,000 nested states"},
    {"snapshot", bench_snapshot, "saving and restoring the crowd"},
    {"trace", bench_trace, "1,000 guards, all traced to a file"},
    {"trace-drift", bench_trace, "the same, with every distance moving"},
    {"trace-ring", bench_trace, "1,000 guards, traced to a ring of 600 ticks"},
    {"trace-chosen", bench_trace, "10 of 100,000 guards traced"},
    {"pose", bench_pose, "1,000 characters in one batch, one clip each"},
    {"pose-blend", bench_pose, "two clips each"},
    {"pose-single", bench_pose, "one character at a time, one clip each"},
    {"pose-blend-single", bench_pose, "one character at a time, two clips each"},
    {"pose-mixed", bench_pose, "different clips, a third fading and half with a layer"},
    {"pose-mixed-cold", bench_pose, "the same, with the caches emptied before each frame"},
    {"pose-ik", bench_pose, "the mixed crowd with a look and both feet planted, against without"},
    {"pose-joint", bench_pose, "one hand of each of those, against the whole pose"},
    {"game", bench_game, "10,000 characters with rules, gaits, actions, triggers and poses"},
#ifdef BENCH_HAS_LENS
    {"game-lens", bench_game, "the same with a live Lens that no browser has opened"},
#endif
    {"battle", bench_battle,
     "two armies of 5,000 find their nearest enemies and fight with hitboxes"},
    {"rollback", bench_rollback, "1,000 of them: a restore, 8 ticks and snapshots, and a hash"},
    {"triggers", bench_triggers, "100,000 moving shapes against 10,000"},
    {"scaling", bench_scaling, "many jobs at two sizes, to show that cost grows in step"},
};

enum { BLOCK_HEADER = 16 };

static bool as_json;
static bool quick;

void bench_report(const bench_result *result) {
    if (as_json) {
        printf("{\"scene\": \"%s\", \"ns\": %.3f", result->scene, result->ns);
        if (result->baseline)
            printf(", \"baseline\": \"%s\", \"baseline_ns\": %.3f", result->baseline,
                   result->baseline_ns);
        if (result->bytes > 0)
            printf(", \"bytes\": %.1f", result->bytes);
        printf("}\n");
    } else {
        printf("%-18s %9.2f ns %s", result->scene, result->ns, result->unit);
        if (result->baseline)
            printf("; %s %.2f ns, so %.2fx its speed", result->baseline, result->baseline_ns,
                   result->baseline_ns / result->ns);
        if (result->bytes > 0)
            printf("; %.1f bytes", result->bytes);
        printf("\n");
    }
    (void)fflush(stdout);
}

void bench_report_growth(const bench_result *result, uint32_t size) {
    if (as_json) {
        bench_report(result);
        return;
    }
    printf("%-26s %9.1f ns %s at %u; %s %.1f ns, so %.2fx the cost\n", result->scene, result->ns,
           result->unit, (unsigned)size, result->baseline, result->baseline_ns,
           result->ns / result->baseline_ns);
    (void)fflush(stdout);
}

bool bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("stance-bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return false;
}

double bench_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int compare_samples(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_samples);
    return samples[count / 2];
}

bool bench_is_quick(void) {
    return quick;
}

static void *counted_allocate(size_t size, void *data) {
    char *block = malloc(size + BLOCK_HEADER);
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    *(size_t *)data += size;
    return block + BLOCK_HEADER;
}

static void counted_release(void *block, void *data) {
    size_t size;
    memcpy(&size, (char *)block - BLOCK_HEADER, sizeof size);
    *(size_t *)data -= size;
    free((char *)block - BLOCK_HEADER);
}

stance_allocator bench_counting_allocator(size_t *live_bytes) {
    return (stance_allocator){counted_allocate, counted_release, live_bytes};
}

float bench_random(uint64_t *seed) {
    *seed = stn_hash_mix(*seed, 1);
    return (float)(*seed >> 40) * 0x1p-24F;
}

static void print_usage(FILE *to) {
    (void)fputs("usage: stance-bench [SCENE...] [--json] [--quick]\n\n"
                "Times each scene beside its baseline; with none named, all of them.\n\n"
                "  --json   one object a line\n"
                "  --quick  only check that the scenes run; the figures mean nothing\n\nscenes:\n",
                to);
    for (size_t i = 0; i < STN_COUNT(scenes); i++)
        (void)fprintf(to, "  %-18s %s\n", scenes[i].name, scenes[i].summary);
}

int main(int count, char **arguments) {
    bool chosen[STN_COUNT(scenes)] = {0};
    bool any_chosen = false;
    for (int at = 1; at < count; at++) {
        size_t scene = 0;
        while (scene < STN_COUNT(scenes) && strcmp(scenes[scene].name, arguments[at]) != 0)
            scene++;
        if (scene < STN_COUNT(scenes)) {
            chosen[scene] = any_chosen = true;
        } else if (strcmp(arguments[at], "--json") == 0) {
            as_json = true;
        } else if (strcmp(arguments[at], "--quick") == 0) {
            quick = true;
        } else if (strcmp(arguments[at], "--help") == 0 || strcmp(arguments[at], "-h") == 0) {
            print_usage(stdout);
            return 0;
        } else {
            bench_fail("no scene or option named \"%s\"", arguments[at]);
            print_usage(stderr);
            return 2;
        }
    }
    bool passed = true;
    for (size_t i = 0; i < STN_COUNT(scenes); i++)
        if (chosen[i] || !any_chosen)
            passed &= scenes[i].run(scenes[i].name);
    return passed ? 0 : 1;
}
