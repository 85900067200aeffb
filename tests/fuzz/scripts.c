/* AntBASIC and SCXML: load, check, export, and run for a while. */
#include "fuzz.h"

#include <stance/check.h>
#include <stance/figure.h>
#include <stance/scxml.h>
#include <stance/strike.h>
#include <stance/trace.h>

enum { MOST_BLOCKS = 12, MOST_JOINTS = 64 };

static void copy_clip(const stance_rig *from, int clip, stance_rig *to) {
    stance_clip_info info = stance_rig_clip(from, clip);
    const float times[] = {0, (float)info.length}, places[] = {0, 0, 0, 0, 0, 1};
    stance_track_desc travel = {.key_count = 2, .times = times, .values = places};
    REQUIRE(
        stance_rig_add_clip(to, &(stance_clip_desc){info.name, .track_count = 1, .tracks = &travel})
            .ok);
    for (int i = 0; i < info.marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(from, clip, i);
        stance_rig_add_marker(to, info.name,
                              &(stance_marker_desc){marker.name, .time = marker.time});
    }
    stance_window windows[STANCE_MAX_WINDOWS];
    for (size_t i = 0, count = stance_rig_windows(from, clip, windows, STN_COUNT(windows));
         i < count; i++)
        stance_rig_add_window(to, info.name, &windows[i]);
}

/* The figure's joints, clips and markers without its keys, which would take most of the time. */
static stance_rig *make_figure(const char *path, void *data) {
    (void)data;
    static stance_rig *plain, *fight;
    if (!plain) {
        plain = stance_figure_create(NULL);
        fight = stance_figure_create_fight(NULL);
    }
    const stance_rig *figure = strcmp(path, STANCE_FIGURE_FIGHT) == 0 ? fight : plain;
    const char *names[MOST_JOINTS];
    int parents[MOST_JOINTS], count = stance_rig_joint_count(figure);
    REQUIRE(count <= MOST_JOINTS);
    for (int i = 0; i < count; i++) {
        names[i] = stance_rig_joint(figure, i).name;
        parents[i] = stance_rig_joint(figure, i).parent;
    }
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){
        count, parents, names, .allocator = fuzz_allocator(), .on_fault = fuzz_ignore_fault});
    for (int clip = 1; clip <= stance_rig_clip_count(figure); clip++)
        copy_clip(figure, clip, rig);
    return rig;
}

static bool find_any_function(stance_script_function *function, void *data) {
    (void)data;
    return function->name[0] != 'z';
}

/* The dungeon's files, each after those that it includes. */
static const char *const dungeon_files[] = {"fighter.bas", "hero.bas",   "enemies.bas",
                                            "king.bas",    "things.bas", "dungeon.bas"};

static const char *dungeon_text(size_t file) {
    static const char *texts[STN_COUNT(dungeon_files)];
    if (!texts[file])
        texts[file] = test_read_file(
            test_format("%s/examples/dungeon/%s", TEST_SOURCE_DIR, dungeon_files[file]), NULL);
    return texts[file];
}

static bool read_dungeon_file(const char *path, stance_sink sink, void *data) {
    (void)data;
    for (size_t i = 0; i < STN_COUNT(dungeon_files); i++)
        if (strcmp(path, dungeon_files[i]) == 0)
            return sink.write(dungeon_text(i), strlen(dungeon_text(i)), sink.data);
    return false;
}

stance_script *fuzz_load_script(const void *text, size_t size) {
    return stance_script_load(text, size,
                              &(stance_script_desc){.find_function = find_any_function,
                                                    .load_model = make_figure,
                                                    .read_file = read_dungeon_file,
                                                    .allocator = fuzz_allocator(),
                                                    .on_fault = fuzz_ignore_fault});
}

static stance_chart *import(const void *bytes, size_t size) {
    return stance_scxml_import(
        bytes, size,
        &(stance_scxml_import_desc){
            .chart = {.allocator = fuzz_allocator(), .on_fault = fuzz_ignore_fault}});
}

static void read_finding(const stance_finding *finding, void *data) {
    (void)data;
    REQUIRE(strlen(finding->message) > 0 && strlen(finding->advice) > 0);
}

static void check_and_export(const stance_chart *chart) {
    REQUIRE(stance_chart_check(chart, &(stance_check_desc){.on_finding = read_finding}, NULL).ok);
    REQUIRE(
        stance_charts_find_warnings(&chart, 1, &(stance_warning_desc){.on_warning = read_finding})
            .ok);
    stn_writer xml = fuzz_writer();
    if (stance_scxml_export(chart, fuzz_sink(&xml), NULL).ok) {
        stance_chart *again = import(xml.bytes, xml.size);
        /* A chart that calls the game's functions needs them to be added before it is read. */
        REQUIRE(again || strstr(stance_last_error(), "function"));
        stance_chart_destroy(again);
    }
    stn_writer_release(&xml);
}

static void play(stance_stage *stage, const stance_target *targets, size_t count) {
    static const char *const events[] = {"hit", "t", "t1", "go", "t2", "victory"};
    stn_writer traced = fuzz_writer();
    stance_trace *trace =
        stance_trace_stage(stage, &(stance_trace_desc){.sink = fuzz_sink(&traced)});
    for (size_t tick = 0; tick < STN_COUNT(events); tick++) {
        stance_target_set_held(stage, STANCE_EVERY_TARGET, tick % 2 ? "punch" : "jump", tick < 3);
        REQUIRE(stance_stage_tick(stage).ok);
        for (size_t i = 0; i < count; i++)
            stance_target_send(stage, targets[i], events[tick], NULL);
    }
    REQUIRE(trace && stance_trace_close(trace).ok);
    stn_writer_release(&traced);
    fuzz_check_stage(stage, 8);
}

static bool run_basic(const uint8_t *bytes, size_t size) {
    stance_script *script = fuzz_load_script(bytes, size);
    if (!script) {
        REQUIRE(*stance_last_error());
        return false;
    }
    stance_stage *stage = fuzz_stage();
    stance_target targets[MOST_BLOCKS] = {0};
    size_t count = stance_script_chart_count(script);
    for (size_t i = 0; i < count && i < MOST_BLOCKS; i++) {
        check_and_export(stance_script_chart(script, i));
        targets[i] = stance_stage_spawn(stage, stance_script_chart(script, i), NULL);
    }
    if (count <= MOST_BLOCKS) {
        REQUIRE(stance_script_link(script, stage, targets).ok);
        play(stage, targets, count);
    }
    REQUIRE(stance_stage_destroy(stage).ok);
    stance_script_destroy(script);
    return true;
}

static fuzz_seed_fn *offer_script;

/* The target gives a script no other files than the dungeon's. */
static void offer_if_whole(const void *text, size_t size) {
    const char *script = test_format("%.*s", (int)size, (const char *)text);
    if (!strstr(script, "INCLUDE \"") && !strstr(script, "CLIPS \""))
        offer_script(text, size);
}

void fuzz_offer_lone_scripts(fuzz_seed_fn *offer) {
    offer_script = offer;
    fuzz_offer_files("examples/*.bas", offer_if_whole);
    fuzz_offer_files("examples/*/*.bas", offer_if_whole);
    fuzz_offer_files("tests/*/*/*.bas", offer_if_whole);
    fuzz_offer_files("tests/platforms/*.bas", offer_if_whole);
    fuzz_offer_blocks("basic", offer_if_whole);
}

/* As it is, and then as one text, so that changes reach all of it. */
static void offer_dungeon(fuzz_seed_fn *offer) {
    fuzz_offer_files("examples/dungeon/dungeon.bas", offer);
    stn_writer whole = fuzz_writer();
    for (size_t i = 0; i < STN_COUNT(dungeon_files); i++)
        stn_write_bytes(&whole, dungeon_text(i), strlen(dungeon_text(i)));
    stn_write_bytes(&whole, "", 1);
    for (char *at = (char *)whole.bytes; (at = strstr(at, "INCLUDE"));)
        *at = '\'';
    offer(whole.bytes, whole.size - 1);
    stn_writer_release(&whole);
}

static void offer_scripts(fuzz_seed_fn *offer) {
    fuzz_offer_lone_scripts(offer);
    offer_dungeon(offer);
}

const fuzz_target fuzz_basic = {"basic", run_basic, offer_scripts};

static bool run_scxml(const uint8_t *bytes, size_t size) {
    stance_chart *chart = import(bytes, size);
    if (!chart) {
        REQUIRE(*stance_last_error());
        stance_chart_destroy(stance_scxml_import(
            bytes, size,
            &(stance_scxml_import_desc){
                .chart = {.allocator = fuzz_allocator(), .on_fault = fuzz_ignore_fault},
                .partial = true,
                .any_function = true}));
        return false;
    }
    check_and_export(chart);
    stance_stage *stage = fuzz_stage();
    stance_target target = stance_stage_spawn(stage, chart, NULL);
    play(stage, &target, 1);
    REQUIRE(stance_stage_destroy(stage).ok);
    stance_chart_destroy(chart);
    return true;
}

static fuzz_seed_fn *offer_document;

/* A document that calls the game's functions cannot be read without them. */
static void offer_if_complete(const stn_writer *xml) {
    stance_chart *chart = import(xml->bytes, xml->size);
    REQUIRE(chart || strstr(stance_last_error(), "function"));
    if (chart)
        offer_document(xml->bytes, xml->size);
    stance_chart_destroy(chart);
}

static void offer_as_scxml(const void *text, size_t size) {
    stance_script *script = fuzz_load_script(text, size);
    stn_writer xml = fuzz_writer();
    if (script && stance_scxml_export(stance_script_chart(script, 0), fuzz_sink(&xml),
                                      &(stance_scxml_export_desc){.partial = true})
                      .ok)
        offer_if_complete(&xml);
    stn_writer_release(&xml);
    stance_script_destroy(script);
}

static void offer_documents(fuzz_seed_fn *offer) {
    offer_document = offer;
    offer_scripts(offer_as_scxml);
    fuzz_offer_blocks("xml", offer);
    fuzz_offer_files("tests/scxml/*.scxml", offer);
}

const fuzz_target fuzz_scxml = {"scxml", run_scxml, offer_documents};
