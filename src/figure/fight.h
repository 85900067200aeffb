/* The figure's clips for a fight with a sword. Places are on the floor, and include any travel. */
#ifndef STN_FIGURE_FIGHT_H
#define STN_FIGURE_FIGHT_H

#include "figure/motions.h"

const figure_motion *stn_figure_fight_motion(int index);

#endif
