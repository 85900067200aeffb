#include "anim/playback/coast.h"

bool stn_coast_upper_layers(const stn_anim_setup *setup, stn_anim_state *state, double seconds) {
    stn_coasting_lead planned[1 + STANCE_MAX_LAYERS];
    for (int number = 1; number < setup->layer_count; number++)
        if (!stn_plan_coasting(setup, state, number, 0, seconds, &planned[number]))
            return false;
    for (int number = 1; number < setup->layer_count; number++)
        stn_coast_layer(setup->rig, &state->layers[number], planned[number], seconds);
    return true;
}
