/* Random AntBASIC. */
#include "game.h"

typedef struct {
    game *played;
    FILE *out;
    char prefix; /* of the labels of the block being written */
    bool has_model;
} author;

static void put(const author *by, const char *text) {
    (void)fputs(text, by->out);
}

static void maybe(const author *by, uint32_t odds, const char *text) {
    if (one_in(by->played, odds))
        put(by, text);
}

static void put_label(const author *by) {
    char prefix = by->prefix;
    if (one_in(by->played, 5))
        prefix = 'S';
    (void)fprintf(by->out, " %c%u", prefix, roll(by->played, GAME_STATES));
}

static void put_time(const author *by) {
    put(by, ONE_OF(by->played, " 0.05", " 0.1", " 0.25", " 0.7", " 3 TICKS", " 11 TICKS"));
}

static void put_number(const author *by, const char *word, const char *usual) {
    put(by, word);
    if (!one_in(by->played, 5)) {
        put(by, usual);
        return;
    }
    put(by, "b + "); /* a constant could be refused */
    write_number(by->played, by->out, 1);
}

/* Corrected: the root motion of a clip that fades out after its end. */
static void put_travelling(const author *by, const char *play) {
    put(by, play);
    put(by, uses(by->played, USES_ROOT_MOTION) ? " LOOP" : "");
}

static void put_play(const author *by) {
    game *played = by->played;
    if (uses(played, USES_BLEND_SPACES) && one_in(played, 3))
        put_travelling(by, "PLAY \"Strafe\" BY a / 4, b / 4");
    else if (one_in(played, 5))
        put_travelling(by, "PLAY \"Run_RM\"");
    else
        put(by, ONE_OF(played, "PLAY \"Punch\"", "PLAY \"Hit\"", "PLAY \"Death\" HOLD",
                       "PLAY \"Walk_RM\" LOOP"));
    maybe(by, 4, ONE_OF(played, " ON upper", " ON upper WEIGHT b / 5", " ON lean"));
    maybe(by, 3, ONE_OF(played, " FADE 0", " FADE 0.05", " FADE 0.4"));
    maybe(by, 3, ONE_OF(played, " RATE 3", " RATE 0.6", " RATE 1 + MIN(ABS(n), 3)"));
    maybe(by, 6, " FROM 0.1");
}

static void put_tween(const author *by) {
    game *played = by->played;
    bool places = one_in(played, 2);
    bool may_restart = !places || uses(played, USES_REPEATS);
    put(by, places ? ONE_OF(played, "TWEEN X", "TWEEN Y", "TWEEN YAW")
                   : ONE_OF(played, "TWEEN a", "TWEEN b", "TWEEN n"));
    put_number(by, ONE_OF(played, " TO ", " BY "), "2");
    put(by, " OVER");
    put_time(by);
    maybe(by, 2, ONE_OF(played, " EASE SINE", " EASE IN BACK", " EASE OUT BOUNCE", " EASE"));
    if (may_restart)
        maybe(by, 5, " DELAY 0.1");
    maybe(by, 4, " YOYO");
    if (may_restart)
        maybe(by, 4, ONE_OF(played, " REPEAT 2", " FOREVER"));
}

static void put_motion(const author *by) {
    game *played = by->played;
    if (by->has_model && uses(played, USES_ROOT_MOTION) && one_in(played, 3)) {
        put(by, "MOVE BY ROOT MOTION");
        return;
    }
    const char *goal =
        ONE_OF(played, "MOVE TO 1, 0, 2", "MOVE TO a, 0, b", "MOVE TOWARD foe",
               "MOVE TOWARD foe FOREVER", "MOVE ALONG (0, 0, 0), (1, 0, a), (2, 1, 0)",
               "MOVE ALONG (0, 0, 1), (1, 0, 1), (1, 0, 0) FOREVER");
    if (by->has_model) /* Corrected: the gait on arriving. */
        goal = ONE_OF(played, "MOVE TO 900, 0, 2", "MOVE TO b MOD 9, 0, -900",
                      "MOVE ALONG (0, 0, 0), (1, 0, a), (900, 1, 0)",
                      "MOVE ALONG (0, 0, 1), (1, 0, 1), (1, 0, 0) FOREVER");
    put(by, goal);
    put_number(by, by->has_model ? " SPEED MIN(50, " : " SPEED ", ONE_OF(played, "1.4", "4", "9"));
    put(by, by->has_model ? ")" : "");
    maybe(by, 2, ONE_OF(played, " FACING", " TURN 5"));
    maybe(by, 4, " LEVEL");
    if (goal[5] == 'T')
        maybe(by, 3, " WITHIN 0.5");
}

static bool put_cue(const author *by) {
    uint32_t kind = roll(by->played, 3);
    if (kind == 0 && by->has_model && uses(by->played, USES_CLIPS))
        put_play(by);
    else if (kind == 1 && uses(by->played, USES_TWEENS))
        put_tween(by);
    else if (kind == 2 && uses(by->played, USES_MOTIONS))
        put_motion(by);
    else
        return false;
    maybe(by, 10, " DETACHED");
    return true;
}

static void put_assignment(const author *by) {
    put(by, ONE_OF(by->played, "a = ", "b = ", "n = ", "a += dt * ", "b -= dt * ", "n += "));
    write_number(by->played, by->out, 2);
}

static void put_if(const author *by) {
    put(by, "IF ");
    write_condition(by->played, by->out, 1);
    put(by, " THEN ");
    if (one_in(by->played, 4)) {
        put(by, "GOTO");
        put_label(by);
        return;
    }
    put_assignment(by);
    if (one_in(by->played, 2)) {
        put(by, " ELSE ");
        put_assignment(by);
    }
}

static const char *other_or(const author *by, const char *with, const char *without) {
    return uses(by->played, USES_OTHER) ? with : without;
}

/* Corrected: the order of events with different delays in seconds, or with none. */
static void put_send(const author *by) {
    game *played = by->played;
    if (uses(played, USES_DELAYS))
        put(by, ONE_OF(played, "SEND hit.fire AFTER 0.1", "SEND ping AFTER 0.1",
                       "SEND ping AFTER 4 TICKS"));
    else
        put(by, ONE_OF(played, "SEND hit TO foe", "SEND hit.fire AFTER 6 TICKS", "SEND ping",
                       "SEND ping AFTER 120 TICKS",
                       other_or(by, "SEND ping TO OTHER", "SEND ping TO foe")));
}

static void put_statement(const author *by) {
    game *played = by->played;
    uint32_t kind = roll(played, 20);
    if (kind < 3) {
        put_if(by);
    } else if (kind < 6 && uses(played, USES_EVENTS)) {
        put_send(by);
    } else if (kind == 6 && uses(played, USES_GATES)) {
        put(by, "QUEUE");
        put_label(by);
        maybe(by, 2, " FOR 0.2");
    } else if (kind == 7 && uses(played, USES_GATES)) {
        put(by, "UNLOCK grip");
    } else if (kind == 8 && uses(played, USES_MOTIONS)) {
        put(by, ONE_OF(played, "PLACE X + DT, Y, b", "FACE a", "FACE TOWARD foe", "CANCEL MOVE"));
    } else if (kind == 9 && uses(played, USES_TWEENS)) {
        put(by, ONE_OF(played, "CANCEL TWEEN", "CANCEL TWEEN a"));
    } else if (kind == 10 && by->has_model) {
        put(by, ONE_OF(played, "CANCEL PLAY", "CANCEL PLAY ON upper"));
    } else if (kind == 11 && uses(played, USES_CALLBACKS)) {
        put(by, ONE_OF(played, "CALL ask(n)",
                       other_or(by, "PRINT \"a \"; a, n, OTHER", "PRINT \"a \"; a, n")));
    } else if (kind == 12 && uses(played, USES_SPAWNS) && one_in(played, 4)) {
        put(by, ONE_OF(played, "IF SELF MOD 3 = 0 THEN REMOVE",
                       other_or(by, "REMOVE OTHER", "REMOVE foe"), "IF SELF MOD 5 = 0 THEN STOP"));
    } else {
        put_assignment(by);
    }
}

static bool put_event(const author *by) {
    game *played = by->played;
    uint32_t kind = roll(played, 6);
    if (kind == 0 && uses(played, USES_EVENTS))
        put(by,
            ONE_OF(played, "EVENT hit", "EVENT ping", "EVENT hit.fire OR EVENT ping", "EVENT *"));
    else if (kind == 1 && uses(played, USES_INPUT))
        put(by, ONE_OF(played, "PRESSED up", "RELEASED up", "PRESSED fire"));
    else if (kind == 2 && uses(played, USES_SHAPES))
        put(by, ONE_OF(played, "COLLIDE", "SEPARATE", "COLLIDE Block1", "SEPARATE wall"));
    else if (kind == 3 && by->has_model)
        put(by, ONE_OF(played, "MARKER \"hit\"", "MARKER \"footstep\""));
    else if (kind == 4 &&
             (uses(played, USES_TWEENS) || uses(played, USES_MOTIONS) || by->has_model))
        put(by, "DONE");
    else
        return false;
    return true;
}

static void put_trigger(const author *by) {
    game *played = by->played;
    if (one_in(played, 5)) {
        put(by, ONE_OF(played, "AFTER", "AFTER", "EVERY"));
        put_time(by);
    } else if (!put_event(by)) {
        write_condition(played, by->out, (int)roll(played, 3));
        maybe(by, 12, " AND time > 0.2");
        return;
    }
    if (one_in(played, 4)) {
        put(by, " AND ");
        write_condition(played, by->out, 1);
    }
}

static void put_rule(const author *by) {
    game *played = by->played;
    put(by, "WHEN ");
    put_trigger(by);
    if (one_in(played, 8)) {
        put(by, " DO ");
        if (by->prefix != 'S' || !put_cue(by))
            put_statement(by);
        put(by, "\n");
        return;
    }
    if (one_in(played, 5)) {
        put(by, " DO ");
        put_assignment(by);
    }
    if (uses(played, USES_NESTING) && one_in(played, 12)) {
        put(by, " RETURN");
    } else {
        put(by, uses(played, USES_NESTING) && one_in(played, 10) ? " GOSUB" : " GOTO");
        put_label(by);
        if (uses(played, USES_GATES))
            maybe(by, 3,
                  uses(played, USES_BUFFERS)
                      ? ONE_OF(played, " FORCE", " BUFFER 0.3", " BUFFER 5 TICKS")
                      : " FORCE");
    }
    maybe(by, 12, " REENTER");
    maybe(by, 12, ONE_OF(played, " PRIORITY 2", " PRIORITY -1", " LATE", " LATE"));
    put(by, "\n");
}

static void put_gates(const author *by) {
    game *played = by->played;
    maybe(by, 3,
          ONE_OF(played, "LOCK grip FOR 0.2\n", "LOCK FOR 4 TICKS\n",
                 "LOCK grip FOR 1 UNTIL EVENT ping\n"));
    if (one_in(played, 5)) {
        put(by, ONE_OF(played, "ENTER GUARD ready ONLY IF ", "EXIT GUARD free ONLY IF "));
        write_condition(played, by->out, 1);
        put(by, "\n");
    }
}

static void put_line(const author *by, const char *moment) {
    put(by, moment);
    put_statement(by);
    put(by, "\n");
}

static void put_label_body(const author *by) {
    game *played = by->played;
    if (by->has_model && uses(played, USES_GAITS))
        maybe(by, 2,
              ONE_OF(played, "GAIT \"Idle\", \"Walk\", \"Run\"\n",
                     "GAIT \"Idle\", \"Walk\", \"Run\" BY a\n",
                     "GAIT \"Idle\", \"Walk_RM\", \"Run_RM\" BY b IN STEP MATCH 1.4, 4\n"));
    for (int i = 0; i < 2; i++) {
        if (!put_cue(by))
            continue;
        maybe(by, 5, uses(played, USES_TWEENS) ? "\nTHEN TWEEN b BY 1 OVER 0.1" : "");
        put(by, "\n");
    }
    if (uses(played, USES_GATES))
        put_gates(by);
    if (one_in(played, 2))
        put_line(by, ONE_OF(played, "", "", "EXIT "));
    for (uint32_t i = uses(played, USES_UPDATES) ? roll(played, 3) : 0; i > 0; i--)
        put_line(by, "UPDATE ");
    for (uint32_t i = 1 + roll(played, 3); i > 0; i--)
        put_rule(by);
}

static void put_labels(const author *by, char *next_prefix) {
    if (one_in(by->played, 2))
        put_rule(by);
    for (uint32_t label = 0; label < GAME_STATES; label++) {
        (void)fprintf(by->out, "%c%u:\n", by->prefix, label);
        if (by->prefix != 'S' && label == GAME_STATES - 1 && one_in(by->played, 2)) {
            put(by, "FINAL\n");
            continue;
        }
        put_label_body(by);
        if (!uses(by->played, USES_NESTING) || !one_in(by->played, 4))
            continue;
        for (uint32_t i = 1 + one_in(by->played, 3); i > 0 && *next_prefix < 'E'; i--) {
            author inner = *by;
            inner.prefix = (*next_prefix)++;
            (void)fprintf(by->out, "STATE Inner%c%s\n", inner.prefix,
                          ONE_OF(by->played, "", "", " REMEMBER", " REMEMBER DEEP"));
            put_labels(&inner, next_prefix);
            put(by, "ENDSTATE\n");
        }
    }
}

static void put_declarations(const author *by) {
    game *played = by->played;
    put(by, "VAR a = 1, b = 2, n AS INTEGER, foe AS TARGET\n");
    if (uses(played, USES_SHAPES))
        put(by, ONE_OF(played, "SHAPE SPHERE 0.6\n", "SHAPE BOX 1, 2, 0.5 AT 0, 1, 0.3\n",
                       "SHAPE SPHERE 1 PASSIVE\n"));
    if (!by->has_model)
        return;
    put(by, "MODEL \"figure\"\nLAYER upper FROM \"Spine\"\nLAYER lean ADDITIVE\n"
            "BLEND \"Idle\" IN \"Strafe\" AT 0, 0\nBLEND \"Walk_RM\" IN \"Strafe\" AT 0, 1\n"
            "BLEND \"StrafeLeft_RM\" IN \"Strafe\" AT 1, 0\n");
    if (uses(played, USES_ROOT_MOTION))
        put(by, ONE_OF(played, "ROOT MOTION FROM \"Root\"\n",
                       "ROOT MOTION FROM \"Root\" ON X, Z, YAW\n"));
}

void write_script(game *played, FILE *out) {
    for (int block = 0; block < GAME_BLOCKS; block++) {
        author by = {played, out, 'S', uses_models(played) && (block == 0 || one_in(played, 2))};
        char next_prefix = 'A';
        (void)fprintf(out, "STATE Block%d\n", block);
        put_declarations(&by);
        put_labels(&by, &next_prefix);
        put(&by, "ENDSTATE\n");
    }
}
