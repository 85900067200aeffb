/* Saves and recordings. Their checksums are mended first, or no change would get past them. */
#include "fuzz.h"
#include "persist/format.h"
#include "persist/record.h"
#include "stage/scene.h"
#include "stage/world/fields.h"

#include <stance/figure.h>
#include <stance/moving.h>
#include <stance/posing.h>

enum { PREAMBLE = STN_MAGIC_SIZE + 4, SIZE_FIELD = 4, CHECKSUM = 8, MOST_TARGETS = 64 };

static void put_number(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static void mend_save(uint8_t *bytes, size_t size) {
    if (size < PREAMBLE + SIZE_FIELD + CHECKSUM)
        return;
    size_t covered = size - CHECKSUM;
    put_number(bytes + PREAMBLE, covered - PREAMBLE - SIZE_FIELD, SIZE_FIELD);
    put_number(bytes + covered, stn_hash_bytes(0, bytes, covered), CHECKSUM);
}

static void mend_recording(uint8_t *bytes, size_t size) {
    stn_reader reader = {.bytes = bytes, .size = size};
    stn_read_bytes(&reader, PREAMBLE);
    for (;;) {
        size_t start = reader.at;
        stn_reader body = stn_read_sized(&reader);
        size_t end = reader.at;
        stn_read_bytes(&reader, CHECKSUM);
        if (reader.failed)
            return;
        if (body.size > 0 && body.bytes[0] == STN_CHUNK_SAVE)
            mend_save(bytes + start + SIZE_FIELD + 1, body.size - 1);
        put_number(bytes + end, stn_hash_bytes(0, bytes + start, end - start), CHECKSUM);
    }
}

static stance_rig *make_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

/* The script of the samples of version 2. */
static void add_brawl(stance_stage *stage) {
    static stance_script *script;
    if (!script)
        script = stance_script_load_file(
            TEST_SOURCE_DIR "/tests/stage/samples/brawl.bas",
            &(stance_script_desc){.load_model = make_figure, .on_fault = fuzz_ignore_fault});
    REQUIRE(script);
    for (size_t i = 0; i < stance_script_chart_count(script); i++)
        REQUIRE(stance_stage_add_chart(stage, stance_script_chart(script, i)).ok);
}

/* The charts and rigs take long to make, so they are kept, and each input gets a new stage. */
static test_scene *open_scene(void) {
    static test_scene scene;
    if (!scene.rig) {
        REQUIRE(scene_open(&scene, (stance_stage_desc){0}));
        stance_stage_destroy(scene.stage);
    }
    scene.stage = fuzz_stage();
    REQUIRE(stance_stage_add_chart(scene.stage, scene.spark).ok &&
            stance_stage_add_chart(scene.stage, scene.drone).ok &&
            stance_stage_add_chart(scene.stage, scene.fighter).ok &&
            stance_stage_add_rig(scene.stage, scene.spare_rig, "spare").ok);
    add_brawl(scene.stage);
    return &scene;
}

static void use_stage(test_scene *scene) {
    stance_target targets[MOST_TARGETS];
    size_t count = stance_stage_targets(scene->stage, NULL, targets, MOST_TARGETS);
    for (size_t i = 0; i < count && i < MOST_TARGETS; i++) {
        stance_machine *machine = stance_target_machine(scene->stage, targets[i]);
        REQUIRE(machine && stance_machine_current_path(machine));
    }
    fuzz_look_at_targets(scene->stage);
    fuzz_check_stage(scene->stage, 2);
    for (size_t i = 0; i < count && i < MOST_TARGETS; i++)
        stance_target_send(scene->stage, targets[i], i % 2 ? "hit" : "done", NULL);
    stance_stage_spawn(scene->stage, scene->drone, NULL);
    REQUIRE(stance_stage_tick(scene->stage).ok);
}

static uint8_t *copy_of(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + (size == 0));
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

static bool run_save(const uint8_t *bytes, size_t size) {
    uint8_t *mended = copy_of(bytes, size);
    mend_save(mended, size);
    test_scene *scene = open_scene();
    REQUIRE(stance_stage_spawn(scene->stage, scene->drone, NULL));
    uint64_t before = stance_stage_hash(scene->stage);
    bool accepted = stance_stage_load(scene->stage, mended, size).ok;
    free(mended);
    if (accepted)
        use_stage(scene);
    else
        REQUIRE(*stance_last_error() && stance_stage_hash(scene->stage) == before);
    REQUIRE(stance_stage_destroy(scene->stage).ok);
    return accepted;
}

static bool run_recording(const uint8_t *bytes, size_t size) {
    uint8_t *mended = copy_of(bytes, size);
    mend_recording(mended, size);
    test_scene *scene = open_scene();
    stance_attachment attachment;
    stance_attachment_find(mended, size, &attachment);
    bool accepted = stance_stage_replay(scene->stage, mended, size, NULL).ok;
    free(mended);
    use_stage(scene);
    REQUIRE(stance_stage_destroy(scene->stage).ok);
    return accepted;
}

/* One of each kind of outside call, so that the seeds hold them all. */
static void make_calls(stance_stage *stage) {
    static const stance_vec3 path[] = {{1, 0, 0}, {0, 0, 1}};
    stance_machine *hero = stance_target_machine(stage, 1);
    stance_target_play(stage, 1, &(stance_play){.clip = "Jump", .priority = 1});
    stance_target_move(stage, 2, &(stance_motion){.path = path, .path_count = 2, .speed = 1});
    stance_target_tween(stage, 1, &(stance_tween){.value = "glow", .to = 1, .seconds = 1});
    stance_target_set_tag(stage, 2, "rival");
    stance_target_set_shape(stage, 2, &(stance_shape){.radius = 2});
    stance_target_set_blend(stage, 1, "arms", 0.5, 0.5);
    stance_target_press(stage, 2, "punch");
    stance_stage_set_contact(stage, 1, 3, true);
    stance_machine_lock(hero, "Body", "held");
    stance_machine_queue(hero, "Hurt", &(stance_request){.payload = "x", .payload_size = 1});
    stance_machine_post(hero, "cheer", &(stance_message){.delay = 0.05});
    stance_mailbox_post(stance_machine_open_mailbox(hero, 0), "cheer", NULL);
    stance_machine_push(stance_target_machine(stage, 2), "Hurt", NULL);
    stance_stage_spawn(stage, NULL, &(stance_spawn){.name = "Wall", .shape.radius = 1});
    stance_target_turn(stage, 1, &(stance_turn){.toward = 2, .speed = 1});
    stance_target_knockback(stage, 2, &(stance_knockback){.from = 1, .distance = 1});
    stance_target_slide(stage, 3, path[0]);
    stance_target_ik(stage, 1, &(stance_ik){.look = &(stance_look){.fade = 0.1}, .toward = 2});
    stance_target_set_fade(stage, 1, 0.2, true);
    stance_target_set_rate(stage, 1, NULL, -1);
    stance_target_seek(stage, 1, NULL, 0.1);
    stance_machine_freeze(hero, 0.02, 0);
    stance_stage_set_shared(stage, "blows", 3);
    stance_stage_broadcast(stage, "cheer", &(stance_message){.values = {1}}, NULL);
}

static void offer_moments(fuzz_seed_fn *offer, bool recordings) {
    for (int moment = 0; moment < 4; moment++) {
        test_scene *scene = open_scene();
        stn_writer bytes = fuzz_writer();
        REQUIRE(scene_populate(scene, 2 + moment / 3, 2));
        scene_run(scene, moment * 35);
        if (recordings)
            REQUIRE(stance_stage_start_recording(scene->stage, fuzz_sink(&bytes), NULL).ok);
        if (moment % 2)
            make_calls(scene->stage);
        if (recordings)
            scene_run(scene, 3);
        REQUIRE(recordings ? stance_stage_stop_recording(scene->stage).ok
                           : stance_stage_save(scene->stage, fuzz_sink(&bytes), NULL).ok);
        stance_stage_destroy(scene->stage);
        offer(bytes.bytes, bytes.size);
        stn_writer_release(&bytes);
    }
}

static void offer_saves(fuzz_seed_fn *offer) {
    offer_moments(offer, false);
    fuzz_offer_files("tests/stage/samples/*.save", offer);
}

static void offer_recordings(fuzz_seed_fn *offer) {
    offer_moments(offer, true);
    fuzz_offer_files("tests/stage/samples/brawl-v2.recording", offer);
}

const fuzz_target fuzz_save = {"save", run_save, offer_saves};
const fuzz_target fuzz_recording = {"recording", run_recording, offer_recordings};
