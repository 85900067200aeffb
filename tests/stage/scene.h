/* A scene that uses every feature of the stage, and needs nothing but libstance. */
#ifndef TEST_SCENE_H
#define TEST_SCENE_H

#include <stance/stage.h>

/* After SCENE_TICKS with SCENE_FIGHTERS and SCENE_DRONES, on every platform. */
#define SCENE_HASH UINT64_C(0x52cecce6f8e7a0ff)

enum { SCENE_TICKS = 200, SCENE_FIGHTERS = 300, SCENE_DRONES = 40000 };

typedef struct {
    stance_stage *stage;
    stance_rig *rig, *spare_rig;
    stance_chart *fighter, *drone, *spark;
} test_scene;

/* A stage that knows the charts and has no targets. Of `desc`, the seed is replaced. On failure
 * the scene still has to be closed. */
bool scene_open(test_scene *scene, stance_stage_desc desc);
bool scene_populate(test_scene *scene, int fighters, int drones);
/* Makes the outside calls for the coming tick, which depend on its number and on `variant`. */
void scene_feed(test_scene *scene, uint32_t variant);
void scene_run(test_scene *scene, int ticks);
void scene_close(test_scene *scene);

#endif
