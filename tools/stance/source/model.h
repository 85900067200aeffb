/* Models and their clips: the options that name them, and reading a file of any format. */
#ifndef STANCE_CLI_MODEL_H
#define STANCE_CLI_MODEL_H

#include "cli.h"
#include "source/files.h"

#include <stance/basic.h>

#define CLI_MODEL_HELP                                                                             \
    "MODEL is a .glb, .gltf, .fbx or .bvh file, or \"figure\" for the built-in figure.\n"

/* The options --clips and --bone, for a command's table. They fill in a cli_clip_options. */
#define CLI_CLIP_OPTIONS(options)                                                                  \
    {"clips", "FILE", "add this file's clips, retargeted if need be; repeatable",                  \
     .list = &(options).files},                                                                    \
    {                                                                                              \
        "bone", "BONE=JOINT", "say which joint a humanoid's bone is; repeatable",                  \
            .list = &(options).bones, .form = "="                                                  \
    }

typedef struct {
    cli_list files, bones;
} cli_clip_options;

/* The same as the library takes them, in the arena. False when out of memory. */
bool cli_clip_sources(const cli_clip_options *options, stn_arena *arena,
                      stance_clip_sources *sources);

/* A stance_warning_fn that prints to stderr. */
void cli_print_warning(const char *message, void *data);

/* Reads one file through `files`. The bare name "figure" is the built-in figure when there is no
 * file of that name. NULL on a refusal, with the last error naming the file and the cause. */
stance_rig *cli_read_model(cli_files *files, const char *path, stance_warning_fn *on_warning);

/* A model with the clips of the options. */
stance_rig *cli_assemble_model(stance_model_fn *load, void *data, const char *path,
                               const cli_clip_options *options);
/* The same from the disk, printing any warnings. */
stance_rig *cli_load_model(const char *path, const cli_clip_options *options);

#endif
