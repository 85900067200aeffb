/* The posture at any instant of one of the figure's motions. */
#ifndef STN_FIGURE_POSTURE_H
#define STN_FIGURE_POSTURE_H

#include "figure/motions.h"

figure_posture stn_figure_posture(const figure_motion *motion, double time);

#endif
