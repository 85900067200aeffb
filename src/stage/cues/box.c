#include "stage/cues/box.h"

#include "base/assert.h"
#include "base/text.h"
#include "stage/cues/chart_cues.h"
#include "stage/cues/defaults.h"

static const char *problem_with_box_names(const stance_box *box) {
    size_t size = box->name ? strlen(box->name) : 0;
    if (size == 0 && !(box->off && !box->name))
        return "a box needs a name";
    if (size > STANCE_MAX_BOX_NAME ||
        (size > 0 && (!stn_utf8_valid(box->name, size) || strpbrk(box->name, ".* "))))
        return "a box's name is at most 48 bytes of UTF-8, with no dot, star or space";
    if (box->against && (box->kind == STANCE_HURTBOX || !*box->against))
        return "`against` is for a hitbox, and lists at least one tag";
    return NULL;
}

static void store_box_offset(double *numbers, stance_vec3 offset) {
    numbers[0] = offset.x;
    numbers[1] = offset.y;
    numbers[2] = offset.z;
}

static const char *describe_box(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_box *box = desc->box;
    (void)texts;
    if (box->kind != STANCE_HITBOX && box->kind != STANCE_HURTBOX)
        return "a box is a hitbox or a hurtbox";
    cue->name = box->name ? box->name : "";
    cue->plan.flags = STN_PLAN_ENDLESS;
    cue->plan.mode = (uint8_t)(stn_flag_if(box->kind == STANCE_HURTBOX, STN_BOX_HURTS) |
                               stn_flag_if(box->off, STN_BOX_IS_OFF));
    if (box->off)
        return problem_with_box_names(box);
    stance_vec3 end = box->end_offset;
    bool is_capsule = box->capsule || box->end_joint || end.x != 0 || end.y != 0 || end.z != 0;
    cue->plan.numbers[STN_BOX_RADIUS] = box->radius;
    store_box_offset(&cue->plan.numbers[STN_BOX_OFFSET], box->offset);
    store_box_offset(&cue->plan.numbers[STN_BOX_END_OFFSET], is_capsule ? end : box->offset);
    cue->more_names[STN_BOX_JOINT] = box->joint;
    cue->more_names[STN_BOX_END_JOINT] = box->end_joint ? box->end_joint : box->joint;
    cue->more_names[STN_BOX_WINDOW] = box->during;
    cue->more_names[STN_BOX_AGAINST] = box->against;
    if (box->joint || box->end_joint || box->during)
        cue->plan.mode |= STN_BOX_NEEDS_RIG;
    return box->radius > 0 ? problem_with_box_names(box) : "a box's radius must be above zero";
}

static void caption_box(stn_caption *caption, const stn_cue *cue) {
    const char *const *names = cue->more_names;
    stn_caption_add(caption, cue->plan.mode & STN_BOX_HURTS ? "hurtbox" : "hitbox", "");
    stn_caption_add(caption, *cue->name ? " " : "", cue->name);
    stn_caption_add(caption, cue->plan.mode & STN_BOX_IS_OFF ? " off" : "", "");
    bool spans = names[STN_BOX_END_JOINT] != names[STN_BOX_JOINT];
    const char *const words[] = {spans ? " from " : " on ", spans ? " to " : NULL, " during ",
                                 " against "};
    for (size_t i = 0; i < STN_COUNT(words); i++)
        if (names[i] && words[i])
            stn_caption_add(caption, words[i], names[i]);
}

static stance_result find_box_slot(const stance_chart *chart, const stn_cue *cue, uint32_t *slot) {
    const stn_chart_boxes *boxes = &stn_cues_of(chart)->boxes;
    for (*slot = 0; *cue->name && *slot < boxes->slot_count; ++*slot) {
        const stn_cue *first = boxes->first_in_slot[*slot];
        if (!((first->plan.mode ^ cue->plan.mode) & STN_BOX_HURTS) &&
            strcmp(first->name, cue->name) == 0)
            break;
    }
    if (*slot < STANCE_MAX_BOXES)
        return stn_ok();
    return stn_refuse(STANCE_TOO_LARGE,
                      "a chart has at most %d hitboxes and hurtboxes with different names",
                      STANCE_MAX_BOXES);
}

static bool reserve_box_lists(stance_chart *chart) {
    stn_chart_cues *cues = stn_cues_open(chart);
    if (cues && !cues->boxes.first_in_slot)
        cues->boxes.first_in_slot =
            stn_chart_allocate(chart, (size_t)2 * STANCE_MAX_BOXES, sizeof(void *));
    if (!cues || !cues->boxes.first_in_slot)
        return false;
    cues->boxes.lifelong = cues->boxes.first_in_slot + STANCE_MAX_BOXES;
    return true;
}

static void enrol_box(stn_chart_cues *cues, const stn_cue *cue) {
    stn_chart_boxes *boxes = &cues->boxes;
    if (*cue->name && cue->what == boxes->slot_count)
        boxes->first_in_slot[boxes->slot_count++] = cue;
    boxes->count++;
    if (cue->plan.mode & STN_BOX_HURTS)
        boxes->hurtbox_count++;
    else if (stn_cue_is_box(cue, STANCE_HITBOX))
        *(cue->more_names[STN_BOX_WINDOW] ? &boxes->hits_in_windows
                                          : &boxes->hits_without_windows) = true;
}

static stance_result bind_box(const stn_anim_setup *setup, const stn_cue *cue,
                              stn_cue_binding *binding) {
    for (size_t end = STN_BOX_JOINT; end <= STN_BOX_END_JOINT; end++) {
        const char *name = cue->more_names[end];
        int joint = name ? stance_rig_find_joint(setup->rig, name) : -1;
        if (name && joint < 0)
            return stn_failure(STANCE_UNKNOWN_NAME);
        binding->ids[end] = (uint16_t)(joint + 1);
    }
    return stn_ok();
}

/* A statement that runs again and again leaves one instance, which is the first. */
static stance_result begin_box(stn_target_ref ref, stn_cue_instance *instance,
                               stn_animator_access *access) {
    (void)access;
    const stn_cue *cue = stn_instance_cue(ref, instance);
    stn_cue_instance *twin = NULL;
    bool twin_is_overruled = false;
    STN_EACH_INSTANCE(older, ref) {
        if (older == instance || !stn_instance_is(older, STN_CUE_BOX))
            continue;
        const stn_cue *other = stn_instance_cue(ref, older);
        STN_ASSERT(cue && other); /* a box is only ever a chart's */
        if (other == cue && older->visit == instance->visit)
            twin = older;
        else if (twin && !((other->plan.mode ^ cue->plan.mode) & STN_BOX_HURTS))
            twin_is_overruled |= !*other->name || !*cue->name || other->what == cue->what;
    }
    if (twin)
        (twin_is_overruled ? twin : instance)->phase = STN_INSTANCE_ENDED;
    return stn_ok();
}

static void write_box(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    stn_write_text(writer, cue ? cue->name : "");
}

static bool read_box_instance(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                              const char **name) {
    (void)ref, (void)instance;
    *name = stn_read_text(reader);
    return true;
}

const stn_cue_type stn_box_cue = {
    .name = "box",
    .desc_offset = offsetof(stance_cue_desc, box),
    .number_count = STN_BOX_NUMBERS,
    .number_names = {"radius", "offset", "offset", "offset", "end_offset", "end_offset",
                     "end_offset"},
    .unsigned_numbers = 1 << STN_BOX_RADIUS,
    .last_mode = STN_BOX_NEEDS_RIG | STN_BOX_HURTS,
    .rig_modes = 1 << STN_BOX_NEEDS_RIG | 1 << (STN_BOX_NEEDS_RIG | STN_BOX_HURTS),
    .is_background = true,
    .is_chart_only = true,
    .describe = describe_box,
    .caption = caption_box,
    .resolve = find_box_slot,
    .reserve_in_chart = reserve_box_lists,
    .enrol = enrol_box,
    .bind = bind_box,
    .begin = begin_box,
    .write = write_box,
    .read = read_box_instance,
};

stance_result stance_chart_add_box(stance_chart *chart, const char *state, const stance_box *box) {
    if (!chart || !box)
        return stn_null_argument(chart, "the box");
    if (state)
        return stn_chart_add_cue(chart, state, (stance_cue_desc){.box = box});
    const stance_cue *made;
    STN_TRY(stance_chart_make_cue(chart, &(stance_cue_desc){.box = box}, &made));
    stn_chart_keep_box_for_life(chart, made);
    return stn_ok();
}

/* Puts it in force among those of `cues`, or turns those off that it names. */
static void apply_box(const stn_cue *cue, uint64_t *hitboxes, uint64_t *hurtboxes,
                      const stn_cue **cues) {
    uint64_t *slots = cue->plan.mode & STN_BOX_HURTS ? hurtboxes : hitboxes;
    uint64_t named = *cue->name ? (uint64_t)1 << cue->what : UINT64_MAX;
    if (cue->plan.mode & STN_BOX_IS_OFF) {
        *slots &= ~named;
        return;
    }
    *slots |= named;
    cues[cue->what] = cue;
}

void stn_chart_keep_box_for_life(stance_chart *chart, const stance_cue *box) {
    stn_chart_boxes *boxes = &((stn_chart_cues *)chart->stage_data)->boxes;
    const stn_cue *cue = stn_cue_of(box);
    boxes->lifelong_count++;
    boxes->hides_shape |= cue->plan.mode & STN_BOX_HURTS;
    apply_box(cue, &boxes->hitboxes, &boxes->hurtboxes, boxes->lifelong);
}

static void copy_lifelong_boxes(const stn_chart_boxes *boxes, stn_box_set *set) {
    set->hitboxes = boxes->hitboxes;
    set->hurtboxes = boxes->hurtboxes;
    set->hides_shape = boxes->hides_shape;
    for (uint32_t slot = 0; slot < boxes->slot_count; slot++) {
        set->cues[slot] = boxes->lifelong[slot];
        set->serials[slot] = 0;
    }
}

void stn_target_box_set(stn_target_ref ref, stn_box_set *set) {
    const stn_chart_boxes *boxes = &stn_cues_of(ref.group->chart)->boxes;
    copy_lifelong_boxes(boxes, set);
    if (boxes->count == boxes->lifelong_count)
        return;
    STN_EACH_INSTANCE(instance, ref) {
        if (!stn_instance_is(instance, STN_CUE_BOX))
            continue;
        const stn_cue *cue = stn_instance_cue(ref, instance);
        apply_box(cue, &set->hitboxes, &set->hurtboxes, set->cues);
        set->hides_shape |= cue->plan.mode & STN_BOX_HURTS;
        if (*cue->name)
            set->serials[cue->what] = instance->serial;
    }
}

bool stn_box_is_in_window(stn_target_ref ref, const stn_cue *box) {
    const char *window = box->more_names[STN_BOX_WINDOW];
    return !window ||
           (stn_target_player(ref) && stance_animator_during(stn_target_animator(ref), window));
}

bool stn_box_is_against(const char *tags, const char *tag, bool ignore_case) {
    size_t tag_size = strlen(tag);
    for (size_t size; *tags; tags += size) {
        tags += strspn(tags, ", ");
        size = strcspn(tags, ",");
        if ((size == tag_size && memcmp(tags, tag, size) == 0) ||
            (ignore_case && stn_text_equal_folded(tags, size, tag, tag_size)))
            return true;
    }
    return false;
}
