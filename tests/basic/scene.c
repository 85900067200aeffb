#include "scene.h"

#include "base/error.h"

#include <stance/figure.h>

const char boxer_script[] =
    "' A fighter with a committed punch and a buffered follow-up.\n"
    "STATE Boxer\n"
    "  VAR speed = 0, hp = 3, landed = 0\n"
    "  CLIP \"Idle\" LENGTH 1          ' CLIP lines are needed only when there is no model\n"
    "  CLIP \"Walk\" LENGTH 0.7\n"
    "  CLIP \"Run\" LENGTH 0.4\n"
    "  CLIP \"Punch\" LENGTH 1\n"
    "  MARKER \"hit\" IN \"Punch\" AT 0.25\n"
    "  MARKER \"recover\" IN \"Punch\" AT 0.5\n"
    "\n"
    "  WHEN hp <= 0 GOTO Dead FORCE  ' before the first label: from any state\n"
    "  WHEN PRESSED punch GOTO Attack REENTER BUFFER 20 TICKS\n"
    "\n"
    "  Move:\n"
    "    GAIT \"Idle\", \"Walk\", \"Run\" BY speed\n"
    "\n"
    "  Attack:\n"
    "    PLAY \"Punch\"\n"
    "    LOCK commit UNTIL MARKER \"recover\"\n"
    "    WHEN MARKER \"hit\" DO LET landed = landed + 1\n"
    "    WHEN DONE GOTO Move\n"
    "\n"
    "  Dead:\n"
    "    FINAL\n"
    "    PRINT \"down after \"; landed; \" punches\"\n"
    "ENDSTATE\n";

const char everything_script[] =
    "CONST PACE = 2\n"
    "STATE Hero\n"
    "  MODEL \"figure\"\n"
    "  VAR vx, vz = 1, größe = 1, foe AS TARGET\n"
    "  MARKER \"puff\" IN \"Jump\" AT FRAME 3 FPS 30\n"
    "  BLEND \"Idle\" IN \"Strafe\" AT 0, 0 : BLEND \"Walk\" IN \"Strafe\" AT 0, 1\n"
    "  BLEND \"StrafeLeft\" IN \"Strafe\" AT 1, 0\n"
    "  LAYER upper FROM \"Spine\" EXCEPT \"Head\"\n"
    "  ROOT MOTION FROM \"Root\" ON X, Z\n"
    "  GAITS WALK AT 0.5 RUN AT 4\n"
    "  TAG hero : SHAPE SPHERE 0.5 AT 0, 1, 0 : POSITION 1, 0, 0 FACING PI\n"
    "  LET vx = RND\n"
    "  UPDATE vz += DT\n"
    "  WHEN PRESSED pause GOSUB Paused\n"
    "  Alive:\n"
    "    EXIT GUARD calm ONLY IF NOT HELD rage\n"
    "    STATE Legs REMEMBER DEEP\n"
    "      Stand: GAIT Idle, Walk, Run BY vx IN STEP\n"
    "        WHEN AFTER RND(0.1, 0.2) GOTO Go\n"
    "      Go: PLAY \"Strafe\" BY vx, vz FADE 3 TICKS\n"
    "        MOVE ALONG (0, 0, 1), (vx, 0, 2) SPEED PACE THEN MOVE TOWARD Spike AT 1 FACING\n"
    "        WHEN DONE OR COLLIDE spike GOTO Stand\n"
    "    ENDSTATE\n"
    "    STATE Arms\n"
    "      Rest:\n"
    "        WHEN EVERY 10 TICKS AND IN(Go) DO\n"
    "          IF vx > 1 THEN\n"
    "            PLACE 0, 0, 0 : FACE TOWARD Spike\n"
    "          ELSEIF vx > 0.5 THEN\n"
    "            CALL note(\"é\", vx) : CANCEL TWEEN größe\n"
    "          ELSE\n"
    "            QUEUE Swing FOR 1 : SEND hit TO Spike\n"
    "          END IF\n"
    "        END WHEN\n"
    "      Swing: PLAY \"Punch\" ON upper WEIGHT 0.5\n"
    "        LOCK commit FOR 1 UNTIL vx > 3\n"
    "        TWEEN größe TO 2 OVER 0.5 EASE OUT BOUNCE YOYO\n"
    "        WHEN MARKER \"hit\" DO UNLOCK commit : PRINT “pow”, vx REM done\n"
    "    END STATE\n"
    "  Paused: WHEN RELEASED pause RETURN\n"
    "ENDSTATE\n"
    "STATE Spike\n"
    "  CLIP \"Shine\" LENGTH 1 : SHAPE BOX 1, 1, 1 PASSIVE\n"
    "  Lie: WHEN EVENT hit DO REMOVE\n"
    "ENDSTATE";

static __attribute__((format(printf, 2, 3))) void add_to_log(scene *played, const char *format,
                                                             ...) {
    size_t used = strlen(played->log);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(played->log + used, sizeof played->log - used, format, arguments);
    va_end(arguments);
}

static void start_entry(scene *played) {
    add_to_log(played, "%s%d:", *played->log ? " " : "", (int)stance_stage_ticks(played->stage));
}

static void log_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage;
    scene *played = data;
    if (report->kind != STANCE_REPORT_NOTICE)
        return;
    const stance_notice *notice = report->notice;
    const char *path =
        stance_chart_state_path(stance_machine_chart(report->machine), notice->state);
    if (notice->kind == STANCE_NOTICE_ENTER) {
        start_entry(played);
        add_to_log(played, "%s", path);
    } else if (notice->kind == STANCE_NOTICE_PRINT) {
        start_entry(played);
        add_to_log(played, "'%s'", notice->text);
    } else if (notice->kind == STANCE_NOTICE_REFUSED) {
        start_entry(played);
        add_to_log(played, "%s!%s", path, notice->text);
    }
}

static double log_note(stance_machine *machine, const stance_argument *arguments, size_t count,
                       void *data) {
    (void)machine;
    scene *played = data;
    start_entry(played);
    add_to_log(played, "note(");
    for (size_t i = 0; i < count; i++)
        add_to_log(played, "%s%s", i ? "," : "",
                   arguments[i].text ? arguments[i].text : test_format("%g", arguments[i].number));
    add_to_log(played, ")");
    return (double)count;
}

stance_rig *scene_load_model(const char *path, void *data) {
    (void)data;
    if (strcmp(path, "figure") == 0)
        return stance_figure_create(NULL);
    stn_set_error("no such file");
    return NULL;
}

stance_script_desc scene_desc(scene *played) {
    static stance_script_function note = {"note", log_note, NULL};
    note.data = played;
    return (stance_script_desc){
        .file = "t.bas", .functions = &note, .function_count = 1, .load_model = scene_load_model};
}

void scene_start_bytes(scene *played, const void *bytes, size_t size, stance_script_desc desc) {
    memset(played, 0, sizeof *played);
    desc.on_fault = test_on_fault;
    desc.fault_data = &played->faults;
    played->script = stance_script_load(bytes, size, &desc);
    if (!played->script)
        fail_msg("%s", stance_last_error());
    played->stage = stance_stage_create(&(stance_stage_desc){.seed = 7});
    assert_ok(stance_stage_add_observer(played->stage, log_report, played));
    for (size_t i = 0; i < stance_script_chart_count(played->script); i++) {
        assert_true(i < SCENE_MOST_BLOCKS);
        played->targets[i] =
            stance_stage_spawn(played->stage, stance_script_chart(played->script, i), NULL);
        if (!played->targets[i])
            fail_msg("%s", stance_last_error());
    }
    assert_ok(stance_script_link(played->script, played->stage, played->targets));
}

void scene_start(scene *played, const char *text) {
    scene_start_bytes(played, text, strlen(text), scene_desc(played));
}

static void apply_step(scene *played, const char *step) {
    char verb[16] = "";
    char name[64] = "";
    char value[32] = "";
    assert_true(sscanf(step, "%15s %63[^ ,] %31[^,]", verb, name, value) >= 2);
    stance_stage *stage = played->stage;
    stance_target target = played->targets[0];
    if (strcmp(verb, "press") == 0)
        assert_ok(stance_target_press(stage, target, name));
    else if (strcmp(verb, "release") == 0)
        assert_ok(stance_target_release(stage, target, name));
    else if (strcmp(verb, "set") == 0)
        assert_ok(stance_target_set(stage, target, name, strtod(value, NULL)));
    else
        stance_target_send(stage, target, name, NULL);
}

void scene_run(scene *played, int end, const char *steps) {
    for (int tick = (int)stance_stage_ticks(played->stage); tick < end; tick++) {
        char *rest = NULL;
        while (*steps && strtol(steps, &rest, 10) == tick) {
            apply_step(played, rest);
            steps = rest + strcspn(rest, ",");
            steps += *steps == ',';
        }
        assert_ok(stance_stage_tick(played->stage));
    }
    assert_string_equal(steps, "");
}

double scene_get(const scene *played, const char *variable) {
    return stance_machine_get(stance_target_machine(played->stage, played->targets[0]), variable);
}

const stance_animator *scene_animator(const scene *played) {
    return stance_target_animator(played->stage, played->targets[0]);
}

void scene_end(scene *played) {
    assert_ok(stance_stage_remove_observer(played->stage, log_report, played));
    assert_ok(stance_stage_destroy(played->stage));
    stance_script_destroy(played->script);
    if (played->faults.count > 0)
        fail_msg("%s", played->faults.message);
}

const char *in_block(const char *body) {
    return test_format("STATE Test\n%s\nENDSTATE\n", body);
}

const char *run_script(const char *text, int ticks, const char *steps) {
    scene played;
    scene_start(&played, text);
    scene_run(&played, ticks, steps);
    const char *log = test_format("%s", played.log);
    scene_end(&played);
    return log;
}

typedef struct {
    char text[1 << 18];
    size_t size;
} gathered_text;

static bool gather_text(const void *bytes, size_t size, void *data) {
    gathered_text *gathered = data;
    assert_true(gathered->size + size < sizeof gathered->text);
    memcpy(gathered->text + gathered->size, bytes, size);
    gathered->size += size;
    return true;
}

const char *errors_of_bytes(const void *bytes, size_t size, stance_script_desc desc) {
    static gathered_text gathered;
    test_faults faults = {0};
    gathered.size = 0;
    desc.errors = (stance_sink){gather_text, &gathered};
    desc.on_fault = test_on_fault;
    desc.fault_data = &faults;
    stance_script *script = stance_script_load(bytes, size, &desc);
    assert_true((script == NULL) == (gathered.size > 0));
    stance_script_destroy(script);
    assert_int_equal(faults.count, 0);
    return test_format("%.*s", (int)gathered.size, gathered.text);
}

const char *messages_of(const char *text) {
    static gathered_text kept;
    kept.size = 0;
    for (const char *line = errors_of_bytes(text, strlen(text), scene_desc(NULL)); *line;
         line = strchr(line, '\n') + 1)
        if (strncmp(line, "t.bas:", 6) == 0)
            gather_text(line + 6, strcspn(line, "\n") - 5, &kept);
    return test_format("%.*s", kept.size > 0 ? (int)kept.size - 1 : 0, kept.text);
}

char *repeated_text(const char *before, const char *format, int count, const char *after) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    assert_non_null(file);
    (void)fputs(before, file);
    for (int i = 0; i < count; i++)
        (void)fprintf(file, format, i, i + 1);
    (void)fputs(after, file);
    assert_int_equal(fclose(file), 0);
    return text;
}
