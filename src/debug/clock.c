#include "debug/clock.h"

#include "debug/breakpoints.h"
#include "debug/checkpoints.h"
#include "debug/machines.h"
#include "stage/world/stage.h"

void stn_debugger_set_paused(stance_debugger *debugger, bool paused) {
    debugger->paused = paused;
    debugger->steps = 0;
    debugger->stop_handle = 0;
}

static void poll_debugger(stance_debugger *debugger) {
    if (!debugger->desc.poll || debugger->commanding)
        return;
    debugger->commanding = true;
    debugger->desc.poll(debugger, debugger->desc.data);
    debugger->commanding = false;
}

bool stn_debugger_decide(stance_debugger *debugger) {
    poll_debugger(debugger);
    if (debugger->paused) {
        bool steps = debugger->steps > 0;
        debugger->steps -= steps;
        return steps;
    }
    if (debugger->paced)
        return true;
    debugger->owed += debugger->speed;
    bool is_due = debugger->owed + 1e-9 >= 1;
    debugger->owed -= is_due;
    return is_due;
}

double stn_debugger_pace(void *data, double seconds) {
    stance_debugger *debugger = data;
    debugger->paced = true;
    poll_debugger(debugger);
    if (!debugger->paused)
        return seconds * debugger->speed;
    return debugger->steps > 0 || debugger->granted ? stn_stage_step(debugger->stage) : 0;
}

void stn_debugger_end_tick(stance_debugger *debugger, double step) {
    debugger->seconds += step;
    if (!debugger->trace)
        return;
    stn_break_on_conditions(debugger);
    stn_debugger_take_checkpoint(debugger);
}

bool stance_debugger_begin_tick(stance_debugger *debugger) {
    if (!stn_debugger_check(debugger).ok)
        return true;
    if (!debugger->stage)
        return stn_debugger_begin_round(debugger);
    debugger->granted = stn_debugger_decide(debugger);
    return debugger->granted;
}
