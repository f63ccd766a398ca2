/*
 * INSERT, UPDATE, DELETE and SELECT within an open statement. One that meets a lock fails with
 * session->wait set, and is run again from its start when the lock has gone.
 */
#ifndef MKB_ENGINE_DML_H
#define MKB_ENGINE_DML_H

#include "engine/session.h"

bool mkb_dml_run(struct mkb_session *session, const struct mkb_statement *statement,
                 struct mkb_error *err);

/*
 * The rows of CREATE TABLE ... SELECT, once the table is in the catalog. Opening chooses the
 * format; then log what comes before the rows, and run. End with mkb_statement_close and
 * mkb_implicit_commit.
 */
bool mkb_insert_open(struct mkb_session *session, const struct mkb_insert *insert,
                     struct mkb_error *err);
bool mkb_insert_run(struct mkb_session *session, const struct mkb_insert *insert,
                    struct mkb_error *err);

#endif
