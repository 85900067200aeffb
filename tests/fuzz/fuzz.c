#include "fuzz.h"

#include <glob.h>
#include <stance/strike.h>

const fuzz_target *const fuzz_targets[] = {&fuzz_basic, &fuzz_scenario, &fuzz_gltf,
                                           &fuzz_scxml, &fuzz_save,     &fuzz_recording,
                                           &fuzz_trace, &fuzz_calls,    NULL};

static test_memory memory;

bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size) {
    size_t before = memory.live_blocks;
    bool accepted = target->run(bytes, size);
    REQUIRE(memory.live_blocks == before);
    return accepted;
}

_Noreturn void fuzz_fail(const char *condition, const char *file, int line) {
    printf("%s:%d: %s does not hold; the last error is \"%s\"\n", file, line, condition,
           stance_last_error());
    (void)fflush(stdout);
    abort();
}

stance_allocator fuzz_allocator(void) {
    return test_allocator(&memory);
}

void fuzz_ignore_fault(stance_status status, const char *message, void *data) {
    (void)data;
    REQUIRE(status > STANCE_SAME_STATE && strlen(message) > 0);
}

static bool append(const void *bytes, size_t size, void *data) {
    stn_writer *writer = data;
    stn_write_bytes(writer, bytes, size);
    return !writer->failed;
}

stance_sink fuzz_sink(stn_writer *writer) {
    return (stance_sink){append, writer};
}

stn_writer fuzz_writer(void) {
    static const stance_allocator heap = {0};
    return (stn_writer){.allocator = &heap};
}

static void read_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage, (void)data;
    REQUIRE(strlen(report->text) < SIZE_MAX / 2);
}

stance_stage *fuzz_stage(void) {
    stance_stage *stage = stance_stage_create(
        &(stance_stage_desc){.allocator = fuzz_allocator(), .on_fault = fuzz_ignore_fault});
    REQUIRE(stage && stance_stage_add_observer(stage, read_report, NULL).ok);
    return stage;
}

uint64_t fuzz_hash_after(stance_stage *stage, int ticks) {
    for (int i = 0; i < ticks; i++)
        REQUIRE(stance_stage_tick(stage).ok);
    return stance_stage_hash(stage);
}

void fuzz_look_at_targets(stance_stage *stage) {
    static stance_matrix model[64];
    stance_target targets[64];
    stance_live_box boxes[8];
    uint64_t hash = stance_stage_hash(stage);
    size_t count = stance_stage_targets(stage, NULL, targets, STN_COUNT(targets));
    for (size_t i = 0; i < count && i < STN_COUNT(targets); i++) {
        stance_target_boxes(stage, targets[i], 0.5, boxes, STN_COUNT(boxes));
        if (stance_target_animator(stage, targets[i]))
            stance_stage_sample(stage, &targets[i], 1, 0.5, &(stance_pose){.model = model});
    }
    REQUIRE(stance_stage_hash(stage) == hash);
}

void fuzz_check_stage(stance_stage *stage, int ticks) {
    size_t size = stance_stage_snapshot_size(stage);
    void *snapshot = malloc(size);
    stn_writer save = fuzz_writer();
    REQUIRE(stance_stage_snapshot(stage, snapshot, size).ok);
    REQUIRE(stance_stage_save(stage, fuzz_sink(&save), NULL).ok);
    uint64_t now = stance_stage_hash(stage), later = fuzz_hash_after(stage, ticks);

    REQUIRE(stance_stage_restore(stage, snapshot, size).ok);
    REQUIRE(stance_stage_hash(stage) == now);
    REQUIRE(fuzz_hash_after(stage, ticks) == later);

    REQUIRE(stance_stage_load(stage, save.bytes, save.size).ok);
    REQUIRE(stance_stage_hash(stage) == now);
    REQUIRE(fuzz_hash_after(stage, ticks) == later);
    stn_writer_release(&save);
    free(snapshot);
}

static glob_t find_files(const char *pattern) {
    glob_t found = {0};
    int outcome = glob(test_format("%s/%s", TEST_SOURCE_DIR, pattern), 0, NULL, &found);
    REQUIRE(outcome == 0 || outcome == GLOB_NOMATCH);
    return found;
}

void fuzz_offer_files(const char *pattern, fuzz_seed_fn *offer) {
    glob_t found = find_files(pattern);
    for (size_t i = 0, size; i < found.gl_pathc; i++) {
        const char *bytes = test_read_file(found.gl_pathv[i], &size);
        offer(bytes, size);
    }
    globfree(&found);
}

void fuzz_offer_blocks(const char *language, fuzz_seed_fn *offer) {
    glob_t found = find_files("docs/*.md");
    const char *fence = test_format("```%s\n", language);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *at = strstr(test_read_file(found.gl_pathv[i], NULL), fence);
        for (; at; at = strstr(at, fence)) {
            at += strlen(fence);
            const char *end = strstr(at, "```");
            REQUIRE(end);
            offer(at, (size_t)(end - at));
        }
    }
    globfree(&found);
}
