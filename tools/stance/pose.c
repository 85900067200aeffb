/* The command `stance pose`. */
#include "commands.h"
#include "source/model.h"

#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

static void print_row(const stance_rig *rig, int joint, const stance_matrix *matrix) {
    printf("%d\t", joint);
    cli_print_name(stance_rig_joint(rig, joint).name);
    /* Adding zero turns -0 into 0. */
    for (int i = 0; i < 12; i++)
        printf("\t%s", stn_float_text(matrix->m[i / 4][i % 4] + 0.0F).text);
    putchar('\n');
}

static int print_pose(const stance_rig *rig, const char *path, const char *clip_name,
                      double seconds) {
    int clip = stance_rig_find_clip(rig, clip_name);
    if (!clip)
        return cli_fail("%s: %s", path, stance_last_error());
    int count = stance_rig_joint_count(rig);
    stance_matrix *matrices = calloc((size_t)count + 1, sizeof *matrices);
    if (!matrices)
        return cli_fail("%s: out of memory", path);
    bool sampled = stance_rig_sample(rig, clip, seconds, &(stance_pose){.model = matrices}).ok;
    for (int joint = 0; sampled && joint < count; joint++)
        print_row(rig, joint, &matrices[joint]);
    free(matrices);
    return sampled ? CLI_OK : cli_fail("%s: %s", path, stance_last_error());
}

static int run_pose(const cli_call *call) {
    const char *clip = "";
    double seconds = 0;
    cli_clip_options clips = {0};
    const cli_option options[] = {
        {"clip", "NAME", "the clip to sample, as \"stance info\" lists it", .text = &clip,
         .required = true},
        {"time", "SECONDS", "where in the clip; past its end, the last pose", .number = &seconds,
         .required = true},
        CLI_CLIP_OPTIONS(clips),
    };
    const char *path = cli_parse(call, options, STN_COUNT(options));
    stance_rig *rig = cli_load_model(path, &clips);
    if (!rig)
        return cli_fail("%s", stance_last_error());
    int status = print_pose(rig, path, clip, seconds);
    stance_rig_destroy(rig);
    return status;
}

const cli_command cli_pose_command = {
    "pose", "MODEL", "Print where every node is at one instant of a clip",
    CLI_MODEL_HELP
    "\n"
    "Each node gets a row, separated by tabs: its index in the file, its name, and the 12 numbers\n"
    "of its scene-space 3x4 matrix, row by row. A clip with no name is animation_N.\n\n"
    "Example: stance pose figure --clip Punch --time 0.25\n",
    run_pose};
