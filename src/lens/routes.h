/* Answers the requests of a live page, on the server's threads. Every path starts with the token:
 *
 *     GET  /TOKEN/                                      the page
 *     GET  /TOKEN/feed?edition=E&offset=N&status=S      see stn_exchange_feed
 *     GET  /TOKEN/drawing?edition=E&offset=N&seen=LIST  the chart whose record is there
 *     POST /TOKEN/command                               see docs/debugger.md */
#ifndef STN_LENS_ROUTES_H
#define STN_LENS_ROUTES_H

#include "lens/exchange.h"
#include "lens/http.h"

enum { LENS_TOKEN_LENGTH = 32 };

typedef struct {
    lens_exchange exchange;
    char token[LENS_TOKEN_LENGTH + 1];
    char title[STANCE_MAX_NAME + 1];
} lens_site;

lens_service stn_lens_service(lens_site *site);

#endif
