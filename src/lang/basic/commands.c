/* The statements that call the stage at once: PLACE, FACE, CANCEL and REMOVE. Each becomes a call
 * of a function that the chart is given when it first needs it. A lone machine skips them. */
#include "lang/basic/loader.h"

#include "base/maths.h"

#include <float.h>
#include <string.h>

typedef enum {
    COMMAND_PLACE,
    COMMAND_FACE,
    COMMAND_FACE_TOWARD,
    COMMAND_REMOVE,
    COMMAND_CANCEL_PLAY,
    COMMAND_CANCEL_TWEEN,
    COMMAND_CANCEL_MOVE
} stage_command;

typedef struct {
    stage_command command;
    const char *name;
    size_t fewest_arguments;
} stage_command_entry;

static const stage_command_entry stage_commands[] = {
    {COMMAND_PLACE, "stance_place", 3},
    {COMMAND_FACE, "stance_face", 1},
    {COMMAND_FACE_TOWARD, "stance_face_toward", 1},
    {COMMAND_REMOVE, "stance_remove", 0},
    {COMMAND_CANCEL_PLAY, "stance_cancel_play", 0},
    {COMMAND_CANCEL_TWEEN, "stance_cancel_tween", 0},
    {COMMAND_CANCEL_MOVE, "stance_cancel_move", 0},
};

static float command_coordinate(const stance_argument *argument) {
    double number = argument->number;
    return number > FLT_MAX ? FLT_MAX : number < -FLT_MAX ? -FLT_MAX : (float)number;
}

static stance_target command_target(const stance_argument *argument) {
    return argument->number >= 1 && argument->number <= INT32_MAX ? (stance_target)argument->number
                                                                  : 0;
}

static void face_other_target(stance_stage *stage, stance_target target, stance_target other) {
    if (!stance_target_exists(stage, other))
        return;
    stance_vec3 from = stance_target_position(stage, target);
    stance_vec3 to = stance_target_position(stage, other);
    if (to.x != from.x || to.z != from.z)
        stance_target_set_yaw(stage, target,
                              (float)stn_atan2((double)to.x - from.x, (double)to.z - from.z));
}

static double run_stage_command(stance_machine *machine, const stance_argument *arguments,
                                size_t count, void *data) {
    const stage_command_entry *entry = data;
    stance_stage *stage = stance_machine_stage(machine);
    stance_target target = stance_machine_target(machine);
    if (!stage || count < entry->fewest_arguments)
        return 0;
    const char *name = count > 0 ? arguments[0].text : NULL;
    switch (entry->command) {
    case COMMAND_PLACE:
        stance_target_set_position(stage, target,
                                   (stance_vec3){command_coordinate(&arguments[0]),
                                                 command_coordinate(&arguments[1]),
                                                 command_coordinate(&arguments[2])});
        break;
    case COMMAND_FACE:
        stance_target_set_yaw(stage, target, command_coordinate(arguments));
        break;
    case COMMAND_FACE_TOWARD:
        face_other_target(stage, target, command_target(arguments));
        break;
    case COMMAND_REMOVE:
        stance_stage_remove(stage, count > 0 ? command_target(arguments) : target);
        break;
    case COMMAND_CANCEL_PLAY:
        stance_target_cancel_play(stage, target, name);
        break;
    case COMMAND_CANCEL_TWEEN:
        stance_target_cancel_tween(stage, target, name);
        break;
    case COMMAND_CANCEL_MOVE:
        stance_target_cancel_motion(stage, target);
        break;
    }
    return 0;
}

static void add_stage_command(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                              stage_command command, const char *arguments) {
    const stage_command_entry *entry = &stage_commands[command];
    const stn_symbol *symbol =
        stn_chart_find_symbol(loader->chart, entry->name, strlen(entry->name));
    if (!symbol || symbol->function != run_stage_command)
        stn_load_check(loader, loader->line, keyword->column,
                       stance_chart_add_function(loader->chart, entry->name, run_stage_command,
                                                 (void *)entry));
    const char *call = stn_load_format(loader, "%s(%s)", entry->name, arguments);
    stn_load_add(loader, draft, keyword,
                 (stance_statement){.kind = STANCE_DO_EVALUATE, .value = call});
}

void stn_load_place_line(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stn_amount point[3];
    if (!stn_load_symbol(loader, loader->token))
        stn_load_take(loader, "AT");
    stn_load_point(loader, point, STN_ANY_SIGN);
    add_stage_command(loader, draft, keyword, COMMAND_PLACE,
                      stn_load_format(loader, "%s, %s, %s", stn_load_amount_text(loader, point[0]),
                                      stn_load_amount_text(loader, point[1]),
                                      stn_load_amount_text(loader, point[2])));
}

void stn_load_face(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    bool toward = stn_load_take(loader, "TOWARD") || stn_load_take(loader, "TOWARDS");
    add_stage_command(loader, draft, keyword, toward ? COMMAND_FACE_TOWARD : COMMAND_FACE,
                      stn_load_phrase(loader, STN_PHRASE_WHOLE).text);
}

void stn_load_remove(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    add_stage_command(loader, draft, keyword, COMMAND_REMOVE,
                      stn_load_at_value(loader) ? stn_load_phrase(loader, STN_PHRASE_WHOLE).text
                                                : "");
}

void stn_load_cancel(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stage_command command = COMMAND_CANCEL_MOVE;
    const char *name = NULL;
    if (stn_load_take(loader, "PLAY")) {
        command = COMMAND_CANCEL_PLAY;
        name = stn_load_take(loader, "ON") ? stn_load_layer(loader) : NULL;
    } else if (stn_load_take(loader, "TWEEN")) {
        command = COMMAND_CANCEL_TWEEN;
        name = stn_load_at_value(loader) ? stn_load_variable(loader, true) : NULL;
    } else if (!stn_load_take(loader, "MOVE")) {
        stn_load_expected(loader, "PLAY, TWEEN or MOVE");
    }
    add_stage_command(loader, draft, keyword, command, name ? stn_load_quote(loader, name) : "");
}
