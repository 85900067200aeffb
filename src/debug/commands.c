/* The table of a debugger's commands. */
#include "base/text.h"
#include "debug/breakpoints.h"
#include "debug/checkpoints.h"
#include "debug/clock.h"
#include "debug/journal.h"
#include "debug/machines.h"
#include "debug/steer.h"

#include <string.h>

enum { DEBUG_MOST_STEPS = 100000 };

static stance_result command_pause(const stn_debug_call *call) {
    stn_debugger_set_paused(call->debugger, true);
    return stn_ok();
}

static stance_result command_resume(const stn_debug_call *call) {
    stn_debugger_set_paused(call->debugger, false);
    return stn_ok();
}

static stance_result command_step(const stn_debug_call *call) {
    uint64_t count = 1;
    if (call->words->count > 1)
        STN_TRY(stn_debug_whole(call->words->items[1], DEBUG_MOST_STEPS, &count));
    count += call->debugger->steps;
    stn_debugger_set_paused(call->debugger, true);
    call->debugger->steps = count < DEBUG_MOST_STEPS ? (uint32_t)count : DEBUG_MOST_STEPS;
    return stn_ok();
}

static stance_result command_speed(const stn_debug_call *call) {
    double speed = 0;
    STN_TRY(stn_debug_number(call->words->items[1], &speed));
    if (speed < 0.01 || speed > 1)
        return stn_refuse(STANCE_UNSUPPORTED, "a speed is from 0.01 to 1");
    call->debugger->speed = speed;
    return stn_ok();
}

static stance_result command_rewind(const stn_debug_call *call) {
    uint64_t tick = 0;
    STN_TRY(stn_debug_whole(call->words->items[1], (uint64_t)1 << 53, &tick));
    STN_TRY(stn_debugger_rewind(call->debugger, tick));
    stn_debugger_set_paused(call->debugger, true);
    stn_debug_write_number(call->reply, "", (double)stance_debugger_ticks(call->debugger));
    return stn_ok();
}

static stance_result command_break(const stn_debug_call *call) {
    const char *const *words = call->words->items;
    return stn_debugger_add_breakpoint(call->debugger, words[1], words[2],
                                       words[3] ? words[3] : "");
}

static stance_result command_unbreak(const stn_debug_call *call) {
    uint64_t number = 0;
    STN_TRY(stn_debug_whole(call->words->items[1], STANCE_MAX_BREAKPOINTS, &number));
    if (number == 0 || !call->debugger->breakpoints[number - 1].kind)
        return stn_refuse(STANCE_UNKNOWN_NAME, "there is no breakpoint %s", call->words->items[1]);
    stn_debugger_remove_breakpoint(call->debugger, (uint32_t)number - 1);
    return stn_ok();
}

static stance_result command_pose(const stn_debug_call *call) {
    uint64_t handle = 0;
    STN_TRY(stn_debug_whole(call->words->items[1], INT32_MAX, &handle));
    call->debugger->trace->watched = (stance_target)handle;
    return stn_ok();
}

static stance_result command_scenario(const stn_debug_call *call) {
    stn_journal_write(call->debugger, call->reply);
    return stn_ok();
}

static stance_result command_status(const stn_debug_call *call) {
    const stance_debugger *debugger = call->debugger;
    const stance_trace *trace = debugger->trace;
    stn_writer *out = call->reply;
    uint32_t traced = trace->target_numbers - trace->spare_count;
    stn_debug_write_number(out, "tick ", (double)stance_debugger_ticks(debugger));
    stn_debug_write_number(out, "\nstage ", debugger->stage != NULL);
    stn_debug_write_number(out, "\npaused ", debugger->paused);
    stn_debug_write_number(out, "\nspeed ", debugger->speed);
    if (debugger->checkpoints.count > 0)
        stn_debug_write_number(out, "\nearliest ", (double)debugger->checkpoints.items[0].tick);
    if (traced >= debugger->listener.most_targets)
        stn_debug_write_number(out, "\nfull ", traced);
    if (debugger->stop_handle) {
        stn_debug_write_number(out, "\nstop ", debugger->stops);
        stn_debug_write_number(out, " ", debugger->stop_slot + 1);
        stn_debug_write_number(out, " ", debugger->stop_handle);
    }
    if (trace->failure) {
        stn_debug_write(out, "\nfailure");
        stn_debug_write_word(out, trace->failure_text);
    }
    stn_debug_write(out, "\n");
    stn_debugger_write_breakpoints(debugger, out);
    return stn_ok();
}

typedef struct {
    const char *verb, *usage;
    stance_result (*run)(const stn_debug_call *call);
    uint32_t fewest, most; /* words after the verb */
    bool changes_game;
} debug_command;

static const debug_command debug_commands[] = {
    {"status", "", command_status, 0, 0, false},
    {"pause", "", command_pause, 0, 0, false},
    {"resume", "", command_resume, 0, 0, false},
    {"step", " [TICKS]", command_step, 0, 1, false},
    {"speed", " FRACTION", command_speed, 1, 1, false},
    {"rewind", " TICK", command_rewind, 1, 1, true},
    {"break", " KIND SCOPE [WHAT]", command_break, 2, 3, false},
    {"unbreak", " NUMBER", command_unbreak, 1, 1, false},
    {"pose", " TARGET", command_pose, 1, 1, false},
    {"scenario", "", command_scenario, 0, 0, false},
    {"change", " TARGET STATE [force] [reenter]", stn_steer_change, 2, 4, true},
    {"send", " TARGET EVENT [VALUES]", stn_steer_send, 2, 2 + STANCE_MAX_VALUES, true},
    {"press", " TARGET ACTION", stn_steer_input, 2, 2, true},
    {"release", " TARGET ACTION", stn_steer_input, 2, 2, true},
    {"set", " TARGET VARIABLE VALUE", stn_steer_set, 3, 3, true},
    {"unlock", " TARGET LOCK STATE", stn_steer_unlock, 3, 3, true},
};

static stance_result find_debug_command(const stn_debug_words *words, const debug_command **found) {
    const char *verb = words->count > 0 ? words->items[0] : "";
    for (*found = debug_commands; *found < debug_commands + STN_COUNT(debug_commands); ++*found) {
        if (strcmp((*found)->verb, verb) != 0)
            continue;
        if (words->count - 1 < (*found)->fewest || words->count - 1 > (*found)->most)
            return stn_refuse(STANCE_BAD_EXPRESSION, "write %s%s", verb, (*found)->usage);
        return stn_ok();
    }
    return stn_refuse(STANCE_UNKNOWN_NAME, "there is no command \"%s\"", verb);
}

static stance_result run_debug_command(const debug_command *command, const stn_debug_call *call) {
    stance_debugger *debugger = call->debugger;
    bool was_commanding = debugger->commanding;
    debugger->commanding = true;
    if (command->changes_game && !debugger->stage)
        stn_debugger_end_round(debugger);
    stance_result result = command->run(call);
    /* What it did is shown at once, although the game may be paused. */
    if (command->changes_game && debugger->trace && debugger->trace->frame_has_records)
        stn_trace_end_frame(debugger->trace, -1);
    debugger->commanding = was_commanding;
    return result;
}

stance_result stance_debugger_command(stance_debugger *debugger, const char *command,
                                      stance_sink reply) {
    STN_TRY(stn_debugger_check(debugger));
    if (!command)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the command is null");
    if (!debugger->trace)
        return stn_refuse(STANCE_UNSUPPORTED, "a debugger takes commands only while it is watched");
    stn_debug_words words;
    const debug_command *found = NULL;
    STN_TRY(stn_debug_split(command, &words));
    STN_TRY(find_debug_command(&words, &found));
    stn_writer answer = {.allocator = &debugger->allocator};
    stance_result result = run_debug_command(found, &(stn_debug_call){debugger, &words, &answer});
    if (answer.failed)
        result = stn_out_of_memory();
    else if (answer.size > 0 && reply.write && !reply.write(answer.bytes, answer.size, reply.data))
        result = stn_refuse(STANCE_IO_ERROR, "the answer could not be written to its sink");
    stn_writer_release(&answer);
    return result;
}
