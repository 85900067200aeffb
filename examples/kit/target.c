#include "kit.h"

void kit_target(const stance_stage *stage, stance_target target, double fraction, kit_color shirt) {
    if (!stance_target_animator(stage, target))
        return; /* an edited script may have lost its MODEL line */
    stance_placement place = stance_target_placement(stage, target, fraction);
    kit_figure(stance_target_animator(stage, target), fraction, place, shirt);
    kit_label(kit_above(place.position, 2), shirt, "%s",
              stance_machine_current(stance_target_machine(stage, target)));
}
