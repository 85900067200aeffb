#ifndef STANCE_CLI_MODEL_H
#define STANCE_CLI_MODEL_H

#include <stance/rig.h>

#define CLI_MODEL_HELP "MODEL is a .glb or .gltf file, or \"figure\" for the built-in figure.\n"

/* Loads a glTF file, or the built-in figure for "figure" when there is no file of that name.
 * NULL on a refusal, with the last error naming the file and the cause. */
stance_rig *cli_load_model(const char *path);

#endif
