/* Finds the windows, joints and hitboxes that a chart names and does not have. */
#ifndef STN_CHECK_BOXES_H
#define STN_CHECK_BOXES_H

#include "check/checker.h"

void stn_check_boxes(stn_checker *checker);

#endif
