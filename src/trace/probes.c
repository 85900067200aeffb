#include "trace/probes.h"

#include "machine/store/entries.h"
#include "stage/world/place.h"
#include "trace/facts.h"
#include "trace/output.h"

#include <stance/moving.h>
#include <stance/pose.h>
#include <stance/strike.h>
#include <string.h>

enum { PROBED_GOALS = 16 };

static stn_target_ref ref_of_probe(const stn_probe *probe) {
    return (stn_target_ref){probe->traced->group->store->host_data, probe->traced->row};
}

static void probe_place(const stn_probe *probe) {
    if (!stn_target_column(ref_of_probe(probe), STN_COLUMN_PLACE))
        return;
    stn_writer *body = stn_probe_body(probe);
    for (uint32_t axis = STN_AXIS_X; axis <= STN_AXIS_YAW; axis++)
        stn_write_float(body, (float)stn_target_axis(ref_of_probe(probe), axis));
    stn_probe_state(probe, STN_FACT_PLACE, "", "");
}

static void probe_shape(const stn_probe *probe) {
    stance_shape shape = stance_target_shape(probe->stage, probe->target);
    if (shape.radius == 0 && shape.size.x == 0 && shape.size.y == 0 && shape.size.z == 0)
        return;
    stn_writer *body = stn_probe_body(probe);
    stn_write_fact_point(body, shape.offset);
    stn_write_fact_point(body, shape.size);
    stn_write_float(body, shape.radius);
    stn_probe_state(probe, STN_FACT_SHAPE, "", "");
}

static void probe_goal(const stn_probe *probe) {
    stance_vec3 goal;
    if (stance_target_goal(probe->stage, probe->target, &goal))
        stn_probe_figure(probe, STN_FACT_GOAL, "", goal, goal, 0);
}

static void probe_windows(const stn_probe *probe) {
    const stance_animator *animator = stance_target_animator(probe->stage, probe->target);
    stance_window windows[STANCE_MAX_WINDOWS];
    size_t count =
        animator ? stance_animator_open_windows(animator, windows, STN_COUNT(windows)) : 0;
    for (size_t i = 0; i < count && i < STN_COUNT(windows); i++)
        stn_probe_span(probe, "Windows", windows[i].name, "open");
}

static void probe_sprite(const stn_probe *probe) {
    int frame = stance_animator_frame(stance_target_animator(probe->stage, probe->target), 0);
    if (frame != STANCE_NO_FRAME)
        stn_probe_number(probe, "Sprite", "frame", frame);
}

static void probe_boxes(const stn_probe *probe) {
    stance_live_box boxes[STANCE_MAX_BOXES];
    size_t count = stance_target_boxes(probe->stage, probe->target, 1, boxes, STN_COUNT(boxes));
    for (const stance_live_box *box = boxes; box < boxes + count && box < boxes + STN_COUNT(boxes);
         box++)
        stn_probe_figure(probe, box->kind == STANCE_HITBOX ? STN_FACT_HITBOX : STN_FACT_HURTBOX,
                         box->name, box->from, box->to, box->radius);
}

static const char *goal_in_words(const char *kind) {
    if (strcmp(kind, "foot") == 0)
        return "planted";
    return strcmp(kind, "look") == 0 ? "looking" : "reaching";
}

static void probe_pose_goals(const stn_probe *probe) {
    const stance_animator *animator = stance_target_animator(probe->stage, probe->target);
    stance_goal_info goals[PROBED_GOALS];
    int count = animator ? stance_animator_goals(animator, goals, PROBED_GOALS) : 0;
    for (int i = 0; i < count && i < PROBED_GOALS; i++) {
        const char *joint = stance_rig_joint(stance_animator_rig(animator), goals[i].joint).name;
        stn_probe_span(probe, "Pose", joint, goal_in_words(goals[i].kind));
    }
}

static void probe_freeze(const stn_probe *probe) {
    if (stance_machine_is_frozen(probe->machine))
        stn_probe_span(probe, "Freeze", "", "frozen");
}

static void probe_cooldowns(const stn_probe *probe) {
    const stn_store *store = probe->traced->group->store;
    STN_EACH_ENTRY(cooldown, store, probe->traced->row, STN_ENTRY_COOLDOWN) {
        const stn_state *state = store->chart->states[cooldown->state];
        double seconds = stance_machine_cooldown(probe->machine, stn_state_full_path(state));
        stn_probe_number(probe, "Cooldown", state->path, round(seconds * 1000) / 1000);
    }
}

static int64_t in_millimetres(float metres) {
    return fabsf(metres) < 1e6F ? (int64_t)roundf(metres * 1000) : 0;
}

static void probe_pose(const stn_probe *probe) {
    stn_traced_target *traced = probe->traced;
    stance_trace *trace = traced->group->trace;
    bool is_wanted =
        traced->posed || trace->posed_count < trace->most_poses || probe->target == trace->watched;
    const stance_animator *animator =
        is_wanted ? stance_target_animator(probe->stage, probe->target) : NULL;
    const stance_rig *rig = animator ? stance_animator_rig(animator) : NULL;
    int count = rig ? stance_rig_joint_count(rig) : 0;
    if (count == 0)
        return;
    if (!traced->posed && trace->posed_count < trace->most_poses) {
        traced->posed = true;
        trace->posed_count++;
    }
    if (!stn_reserve(&trace->allocator, &trace->joints, &trace->joint_capacity, (size_t)count,
                     sizeof *trace->joints)) {
        stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
        return;
    }
    if (!stance_animator_sample(animator, 1, &(stance_pose){.model = trace->joints}).ok)
        return;
    stn_writer *body = stn_probe_body(probe);
    for (int joint = 0; joint < count; joint++) {
        stn_write_int(body, stance_rig_joint(rig, joint).parent);
        for (int axis = 0; axis < 3; axis++)
            stn_write_int(body, in_millimetres(trace->joints[joint].m[axis][3]));
    }
    stn_probe_state(probe, STN_FACT_POSE, "", "");
}

static const struct {
    void (*state_facts)(const stn_probe *probe);
    bool needs_stage;
} trace_probes[] = {
    {probe_place, true},      {probe_shape, true},  {probe_goal, true},       {probe_windows, true},
    {probe_boxes, true},      {probe_pose, true},   {probe_pose_goals, true}, {probe_freeze, false},
    {probe_cooldowns, false}, {probe_sprite, true},
};

void stn_traced_target_probe(stn_traced_target *traced) {
    const stn_traced_group *group = traced->group;
    stn_probe probe = {traced, group->trace->stage, traced->target,
                       stn_store_machine(group->store, traced->row)};
    for (size_t i = 0; i < STN_COUNT(trace_probes); i++)
        if (probe.stage || !trace_probes[i].needs_stage)
            trace_probes[i].state_facts(&probe);
    stn_traced_target_sweep_facts(traced);
}
