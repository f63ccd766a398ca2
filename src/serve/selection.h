/* SELECT from a scenario's committed rows or from a listing, sent as the client takes it. */
#ifndef MKB_SERVE_SELECTION_H
#define MKB_SERVE_SELECTION_H

#include "serve/query.h"

/* With success these may leave the inquiry to the connection's selection, which then frees it. */
bool mkb_answer_select(struct mkb_inquiry *inquiry, const struct mkb_statement *statement);

/* Answers with "SELECT `items` FROM the inquiry's listing", and a condition if there is one. */
bool mkb_answer_listing(struct mkb_inquiry *inquiry, const char *items, struct mkb_slice condition);

/* Adds rows to the connection's output until that is full or the rows end. */
void mkb_served_selection_send(struct mkb_connection *connection);

void mkb_served_selection_free(struct mkb_served_selection *selection);

#endif
