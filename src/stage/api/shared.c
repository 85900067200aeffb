/* The public calls on the variables that a stage's targets share. */
#include "stage/tick/command.h"

#include <float.h>
#include <math.h>

static stance_result find_shared_variable(const stance_stage *stage, const char *name,
                                          const stn_variable **variable) {
    if (!stage || !name)
        return stn_stage_missing(stage, "the variable's name");
    return stn_stage_find_shared(stage, name, variable);
}

double stance_stage_get_shared(const stance_stage *stage, const char *name) {
    const stn_variable *variable = NULL;
    (void)find_shared_variable(stage, name, &variable);
    return variable ? stn_shared_get(&stage->world.shared, variable) : 0;
}

stance_result stance_stage_set_shared(stance_stage *stage, const char *name, double value) {
    const stn_variable *variable = NULL;
    stance_result found = find_shared_variable(stage, name, &variable);
    if (!variable)
        return found;
    if (!(fabs(value) <= FLT_MAX))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "the shared variable \"%s\" needs a value that a float can hold", name);
    return stn_stage_submit(stage, &(stn_command){.kind = STN_COMMAND_SHARED,
                                                  .target = STANCE_EVERY_TARGET,
                                                  .name = variable->name,
                                                  .values = {value}});
}
