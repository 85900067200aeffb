/* Plays the dungeon example's script with nothing but libstance, so that any platform can. */
#ifndef TEST_DUNGEON_FIGHT_H
#define TEST_DUNGEON_FIGHT_H

#include <stance/basic.h>
#include <stance/stage.h>

/* After FIGHT_TICKS of dungeon.scenario, on every platform. */
#define FIGHT_HASH UINT64_C(0x76e13461865954a9)

enum { FIGHT_TICKS = 6000 };

/* A bit for each action that is held. */
typedef uint8_t fight_keys;
enum {
    KEY_LEFT = 1,
    KEY_RIGHT = 2,
    KEY_UP = 4,
    KEY_DOWN = 8,
    KEY_ATTACK = 16,
    KEY_ROLL = 32,
    KEY_LUNGE = 64,
    KEY_RESTART = 128,
    KEY_COUNT = 8
};
extern const char *const fight_actions[KEY_COUNT];

typedef struct {
    stance_script *script;
    stance_stage *stage;
    stance_target hero, dungeon;
} test_fight;

/* `folder` is the example's. Any fault aborts. On failure the fight still has to be closed. */
bool fight_open(test_fight *fight, const char *folder, stance_stage_desc desc);
void fight_tick(test_fight *fight, fight_keys keys);
void fight_close(test_fight *fight);

/* What the folder's scenario holds down on each tick. */
bool fight_read_keys(const char *folder, fight_keys keys[FIGHT_TICKS]);
/* After the scenario, or 0. */
uint64_t fight_hash(const char *folder, stance_stage_desc desc);

#endif
