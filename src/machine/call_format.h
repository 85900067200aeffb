/* A call as a recording keeps it. */
#ifndef STN_MACHINE_CALL_FORMAT_H
#define STN_MACHINE_CALL_FORMAT_H

#include "machine/call.h"

/* By names. What is read is checked, and points into the reader's bytes. */
void stn_call_write(const stn_call *call, const stance_chart *chart, stn_writer *writer);
stance_result stn_call_read(stn_call *call, const stance_chart *chart, stn_reader *reader);

#endif
