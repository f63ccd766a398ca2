/*
 * The variables of a statement that is logged as text: each user variable gets an event before it.
 */
#ifndef MKB_ENGINE_STATEMENT_VARIABLES_H
#define MKB_ENGINE_STATEMENT_VARIABLES_H

#include "engine/session.h"

/* Notes those that a server looks at before the statement's first row, in its order. */
bool mkb_note_early_variables(struct mkb_session *session, struct mkb_error *err);

/* The running statement takes the variable's value. */
bool mkb_note_variable(struct mkb_session *session, const struct mkb_variable_name *name,
                       struct mkb_error *err);

/* It takes LAST_INSERT_ID(), for which there is an Intvar event. */
void mkb_note_last_insert_id(struct mkb_session *session);

/* Whether a replica has the same value of a system variable, because events carry it. */
bool mkb_is_logged_variable(const struct mkb_variable_name *name);

#endif
