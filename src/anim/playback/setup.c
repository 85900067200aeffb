#include "anim/playback/setup.h"

#include "anim/playback/gaits.h"
#include "anim/playback/root_motion.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    stn_anim_setup *setup;
    char *spare; /* the rest of its block */
} setup_builder;

static void *take_setup_room(setup_builder *builder, size_t size) {
    void *room = builder->spare;
    builder->spare += (size + 3) / 4 * 4;
    return room;
}

static bool names_any_gait(const stance_gaits *gaits) {
    return gaits->idle || gaits->walk || gaits->run || gaits->share_phase ||
           gaits->walk_clip_speed != 0 || gaits->run_clip_speed != 0;
}

static stance_result set_up_gaits(stn_anim_setup *setup, const stance_animator_desc *desc) {
    double walk = desc->walk_speed != 0 ? desc->walk_speed : 0.2;
    double run = desc->run_speed != 0 ? desc->run_speed : 3;
    double hysteresis = desc->hysteresis != 0 || desc->no_hysteresis ? desc->hysteresis : 0.1;
    setup->fade = stn_fade_option(desc->fade, desc->no_fade);
    const char *flaw = NULL;
    if (!stn_is_amount(walk) || !stn_is_amount(run) || !stn_is_amount(hysteresis) ||
        !stn_is_amount(desc->fade))
        flaw = "speeds, hysteresis and fade must be finite and not negative";
    else if (setup->fade < 0)
        flaw = "fade and no_fade contradict each other";
    else if (desc->no_hysteresis && hysteresis > 0)
        flaw = "hysteresis and no_hysteresis contradict each other";
    else if (desc->no_gaits && names_any_gait(&desc->gaits))
        flaw = "gaits and no_gaits contradict each other";
    else if (!(desc->marker_weight >= 0 && desc->marker_weight <= 1))
        flaw = "marker_weight must be from 0 to 1";
    else if (run <= walk)
        flaw = "run_speed must be above its walk_speed";
    else if (hysteresis > walk)
        flaw = "hysteresis must not be above its walk_speed, or walking could never stop";
    if (flaw)
        return stn_refuse(STANCE_BAD_ARGUMENT, "an animator's %s", flaw);

    setup->inertial = desc->inertial;
    setup->layers[0].marker_weight = (float)desc->marker_weight;
    /* Enough for a speed that has been through a float. */
    const double slack = 1e-6;
    setup->walk_start = (walk + hysteresis) * (1 - slack);
    setup->walk_stop = walk - hysteresis + walk * slack;
    setup->run_start = (run + hysteresis) * (1 - slack);
    setup->run_stop = run - hysteresis + run * slack;
    return desc->no_gaits ? stn_ok() : stn_gait_set_find(setup->rig, &desc->gaits, &setup->gaits);
}

static stance_result mark_mask_joints(const stance_rig *rig, float *mask, const char *const *names,
                                      int count, float value) {
    for (int i = 0; i < count; i++) {
        int joint = stance_rig_find_joint(rig, names[i]);
        if (joint < 0)
            return stn_failure(STANCE_UNKNOWN_NAME);
        mask[joint] = value;
    }
    return stn_ok();
}

static stance_result fill_layer_mask(const stance_rig *rig, const stance_layer_desc *desc,
                                     float *mask) {
    const float inherited = -1;
    float at_roots = desc->joint_count ? 0.0F : 1.0F;
    for (int joint = 0; joint < rig->joint_count; joint++)
        mask[joint] = rig->joints[joint].parent >= 0 ? inherited : at_roots;
    stance_result result = mark_mask_joints(rig, mask, desc->joints, desc->joint_count, 1);
    if (result.ok)
        result = mark_mask_joints(rig, mask, desc->except, desc->except_count, 0);
    for (int i = 0; i < rig->link_count; i++)
        if (mask[rig->links[i].joint] == inherited)
            mask[rig->links[i].joint] = mask[rig->links[i].parent];
    for (int joint = 0; result.ok && desc->joint_weights && joint < rig->joint_count; joint++) {
        if (!(desc->joint_weights[joint] >= 0 && desc->joint_weights[joint] <= 1))
            return stn_refuse(STANCE_BAD_ARGUMENT, "the weight of joint %d must be from 0 to 1",
                              joint);
        mask[joint] *= desc->joint_weights[joint];
    }
    return result;
}

static stance_result set_up_layer(setup_builder *builder, const stance_layer_desc *desc,
                                  int number) {
    const stance_rig *rig = builder->setup->rig;
    stn_layer_setup *layer = &builder->setup->layers[number];
    if (desc->joint_count < 0 || (desc->joint_count > 0) != (desc->joints != NULL) ||
        desc->except_count < 0 || (desc->except_count > 0) != (desc->except != NULL))
        return stn_refuse(STANCE_BAD_ARGUMENT, "a list of joints and its count must both be given");
    if ((desc->reference || desc->reference_is_rest) &&
        (!desc->additive || (desc->reference && desc->reference_is_rest)))
        return stn_refuse(STANCE_BAD_ARGUMENT, "only an additive layer has a reference, and one");

    const char *name = desc->name ? desc->name : "";
    size_t size = strlen(name);
    if (!stn_utf8_valid(name, size))
        return stn_refuse(STANCE_BAD_NAME, "its name is not UTF-8");
    for (int other = 1; size > 0 && other < number; other++)
        if (strcmp(builder->setup->layers[other].name, name) == 0)
            return stn_refuse(STANCE_DUPLICATE_NAME, "layer %d is also named \"%s\"", other, name);
    float *mask = take_setup_room(builder, (size_t)stn_whole_vectors(rig->joint_count) * 4);
    *layer = (stn_layer_setup){memcpy(take_setup_room(builder, size + 1), name, size + 1),
                               mask,
                               desc->additive,
                               desc->reference_is_rest,
                               desc->keyed_only,
                               0,
                               desc->marker_weight != 0 ? (float)desc->marker_weight
                                                        : builder->setup->layers[0].marker_weight};
    if (!(desc->marker_weight >= 0 && desc->marker_weight <= 1))
        return stn_refuse(STANCE_BAD_ARGUMENT, "its marker_weight must be from 0 to 1");
    if (desc->reference) {
        layer->reference = (uint16_t)stance_rig_find_clip(rig, desc->reference);
        if (!layer->reference)
            return stn_failure(STANCE_UNKNOWN_CLIP);
        if (rig->clips[layer->reference].space)
            return stn_refuse(STANCE_UNSUPPORTED, "a blend space cannot be a reference");
    }
    return fill_layer_mask(rig, desc, mask);
}

static stance_result set_up_root(setup_builder *builder, const stance_root_motion_desc *desc) {
    const stance_rig *rig = builder->setup->rig;
    stn_root_setup *root = &builder->setup->root;
    bool chosen = desc->x || desc->y || desc->z || desc->yaw;
    *root = (stn_root_setup){
        .joint = -1, .axes = {desc->x || !chosen, desc->y, desc->z || !chosen}, .yaw = desc->yaw};
    if (!desc->joint)
        return chosen ? stn_refuse(STANCE_BAD_ARGUMENT, "root motion has axes but no joint")
                      : stn_ok();
    root->joint = stance_rig_find_joint(rig, desc->joint);
    if (root->joint < 0)
        return stn_refuse(STANCE_UNKNOWN_NAME, "root motion: %s", stance_last_error());
    int parent = rig->joints[root->joint].parent;
    for (int joint = parent; joint >= 0; joint = rig->joints[joint].parent)
        root->chain_length++;
    uint16_t *chain = take_setup_room(builder, (size_t)root->chain_length * sizeof *chain);
    root->chain = chain;
    for (int joint = parent, at = root->chain_length; at > 0; joint = rig->joints[joint].parent)
        chain[--at] = (uint16_t)joint;
    root->at_rest = stn_root_parent_at(builder->setup, &rig->clips[0], 0);
    return stn_ok();
}

static stance_result fill_setup(setup_builder *builder, const stance_animator_desc *desc) {
    stance_result result = set_up_gaits(builder->setup, desc);
    for (int i = 0; result.ok && i < desc->layer_count; i++) {
        result = set_up_layer(builder, &desc->layers[i], i + 1);
        const char *name = desc->layers[i].name;
        if (!result.ok && name && result.status != STANCE_BAD_NAME)
            stn_set_error("layer \"%s\": %s", name, stance_last_error());
        else if (!result.ok)
            stn_set_error("layer %d: %s", i + 1, stance_last_error());
    }
    return result.ok ? set_up_root(builder, &desc->root_motion) : result;
}

stance_result stn_anim_setup_create(const stance_rig *rig, const stance_animator_desc *desc,
                                    stn_anim_setup **setup) {
    static const stance_animator_desc defaults = {0};
    desc = desc ? desc : &defaults;
    *setup = NULL;
    stn_clear_error();
    stn_faults faults =
        desc->on_fault || !rig ? (stn_faults){desc->on_fault, desc->fault_data} : rig->faults;
    if (!rig)
        return stn_fault(&faults, STANCE_BAD_ARGUMENT, "an animator needs a rig");
    if (desc->layer_count < 0 || (desc->layer_count > 0) != (desc->layers != NULL))
        return stn_fault(&faults, STANCE_BAD_ARGUMENT,
                         "an animator's layers and layer_count must both be given");
    if (desc->layer_count > STANCE_MAX_LAYERS)
        return stn_refuse(STANCE_TOO_LARGE, "an animator has at most %d layers over its base",
                          STANCE_MAX_LAYERS);

    size_t head = sizeof **setup + ((size_t)desc->layer_count + 1) * sizeof(stn_layer_setup);
    size_t size = head + (desc->root_motion.joint ? (size_t)rig->depth * sizeof(uint16_t) + 4 : 0);
    for (int i = 0; i < desc->layer_count; i++)
        size += (size_t)stn_whole_vectors(rig->joint_count) * sizeof(float) + 4 +
                (desc->layers[i].name ? strlen(desc->layers[i].name) : 0);
    const stance_allocator *allocator =
        desc->allocator.allocate ? &desc->allocator : &rig->allocator;
    stn_anim_setup *made = stn_allocate(allocator, size, 1);
    if (!made)
        return stn_out_of_memory();
    made->rig = rig;
    made->layer_count = desc->layer_count + 1;
    made->faults = faults;
    made->allocator = *allocator;
    made->layers[0].name = "";

    stance_result result = fill_setup(&(setup_builder){made, (char *)made + head}, desc);
    if (result.ok) {
        *setup = made;
        return result;
    }
    stn_anim_setup_destroy(made);
    if (result.status == STANCE_BAD_ARGUMENT)
        stn_report_fault(&faults, result.status);
    return result;
}

void stn_anim_setup_destroy(stn_anim_setup *setup) {
    if (!setup)
        return;
    stance_allocator allocator = setup->allocator;
    stn_release(&allocator, setup);
}

void stn_anim_state_init(const stn_anim_setup *setup, stn_anim_state *state) {
    memset(state, 0, stn_anim_state_size(setup));
    state->gaits = setup->gaits;
    for (int number = 0; number < setup->layer_count; number++) {
        stn_layer_state *layer = &state->layers[number];
        layer->lead.flags = STN_PLAYBACK_GAIT | STN_PLAYBACK_LOOPS | STN_PLAYBACK_FRESH;
        layer->wanted.weight = layer->now.weight = layer->before.weight = 1;
    }
    state->layers[0].lead.clip = setup->gaits.clips[STANCE_ACTIVITY_IDLE];
}
