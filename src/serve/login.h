/* The greeting and the two password plugins. */
#ifndef MKB_SERVE_LOGIN_H
#define MKB_SERVE_LOGIN_H

#include "serve/service.h"

void mkb_login_greet(struct mkb_connection *connection);

/* Takes a packet in the states MKB_AWAITS_LOGIN and MKB_AWAITS_PASSWORD. */
void mkb_login_receive(struct mkb_connection *connection, struct mkb_slice payload);

#endif
