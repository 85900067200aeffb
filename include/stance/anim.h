/* Animation: rigs with their clips, the animators that play them, and poses. */
#ifndef STANCE_ANIM_H
#define STANCE_ANIM_H

#include <stance/animator.h>
#include <stance/clips.h>
#include <stance/pose.h>
#include <stance/rig.h>
#include <stance/sprite.h>

#endif
