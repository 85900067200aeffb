#include "poses.h"

#include <math.h>

enum { MOST_JOINTS = 32 };

bool battle_copy_keys(battle_poses *poses, const stance_rig *figure) {
    static const char *const clips[] = {"Walk", "Punch", "Hit"};
    static const char *const chains[BATTLE_CHAINS][BATTLE_LONGEST_CHAIN + 1] = {
        {"Hips", "Spine", "Chest", "Neck", "Head"},
        {"Hips", "Spine", "Chest", "RightUpperArm", "RightForearm", "RightHand"}};
    for (int clip = 0; clip < BATTLE_CLIPS; clip++) {
        int number = stance_rig_find_clip(figure, clips[clip]);
        poses->lengths[clip] = (float)stance_rig_clip(figure, number).length;
        for (int key = 0; key < BATTLE_MOST_KEYS; key++) {
            stance_transform local[MOST_JOINTS];
            double time = fmin((double)key / BATTLE_KEY_RATE, poses->lengths[clip]);
            if (!stance_rig_sample(figure, number, time,
                                   &(stance_pose){.local = local, .capacity = MOST_JOINTS})
                     .ok)
                return false;
            poses->keys[clip][key].hips = local[stance_rig_find_joint(figure, "Hips")].translation;
            for (int chain = 0; chain < BATTLE_CHAINS; chain++) {
                for (int i = 0; chains[chain][i]; poses->counts[chain] = ++i) {
                    const stance_transform *joint =
                        &local[stance_rig_find_joint(figure, chains[chain][i])];
                    poses->keys[clip][key].turns[chain][i] = joint->rotation;
                    poses->bones[chain][i] = joint->translation;
                }
            }
        }
    }
    return true;
}

static stance_vec3 plus(stance_vec3 a, stance_vec3 b, float times) {
    return (stance_vec3){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static float dot(stance_vec3 a, stance_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static stance_vec3 cross(stance_vec3 a, stance_vec3 b) {
    return (stance_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* `turn` need not have unit length. */
static stance_vec3 rotate(stance_quat turn, stance_vec3 point) {
    stance_vec3 axis = {turn.x, turn.y, turn.z}, side = cross(axis, point);
    float twice = 2 / (dot(axis, axis) + turn.w * turn.w);
    return plus(point, plus(cross(axis, side), side, turn.w), twice);
}

static void add_key(battle_key *sum, const battle_key *key, int chain, float weight) {
    sum->hips = plus(sum->hips, key->hips, weight);
    for (int i = 0; i < BATTLE_LONGEST_CHAIN - 1; i++) {
        stance_quat *to = &sum->turns[0][i], turn = key->turns[chain][i];
        *to = (stance_quat){to->x + turn.x * weight, to->y + turn.y * weight,
                            to->z + turn.z * weight, to->w + turn.w * weight};
    }
}

static void add_clip(battle_key *sum, const battle_poses *poses, int clip, float time, int chain,
                     float weight) {
    float along = fminf(time, poses->lengths[clip]) * BATTLE_KEY_RATE,
          past = along - (float)(int)along;
    add_key(sum, &poses->keys[clip][(int)along], chain, weight * (1 - past));
    add_key(sum, &poses->keys[clip][(int)along + 1], chain, weight * past);
}

stance_vec3 battle_joint(const battle_poses *poses, const battle_player *player, int chain,
                         stance_vec3 *hips) {
    battle_key mixed = {0};
    float fading = fmaxf(player->fade / BATTLE_FADE, 0);
    add_clip(&mixed, poses, player->clip, player->time, chain, 1 - fading);
    if (fading > 0)
        add_clip(&mixed, poses, player->fading_clip, player->fading_time, chain, fading);
    stance_vec3 point = {0};
    for (int i = poses->counts[chain] - 1; i > 0; i--)
        point = rotate(mixed.turns[0][i - 1], plus(point, poses->bones[chain][i], 1));
    *hips = mixed.hips;
    return plus(point, mixed.hips, 1);
}

static float share_of(float part, float whole) {
    return whole > 1e-12F ? fminf(fmaxf(part / whole, 0), 1) : 0;
}

float battle_squared_gap(stance_vec3 a, stance_vec3 b, stance_vec3 c, stance_vec3 d) {
    stance_vec3 u = plus(b, a, -1), v = plus(d, c, -1), apart = plus(a, c, -1);
    float uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), on_u = dot(u, apart),
          on_v = dot(v, apart);
    float t = share_of(uv * share_of(uv * on_v - on_u * vv, uu * vv - uv * uv) + on_v, vv);
    stance_vec3 gap = plus(plus(apart, u, share_of(uv * t - on_u, uu)), v, -t);
    return dot(gap, gap);
}
