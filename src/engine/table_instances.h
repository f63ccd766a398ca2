/*
 * A server keeps instances of a table open in caches, and opens one more when a session finds none
 * free. That is meant to be invisible, but it leaves traces in the log.
 */
#ifndef MKB_ENGINE_TABLE_INSTANCES_H
#define MKB_ENGINE_TABLE_INSTANCES_H

#include "engine/session.h"

/* Those in the session's cache. */
struct mkb_instances *mkb_instances_of(const struct mkb_session *session, struct mkb_table *table);

/* The statement needs so many instances at once. */
void mkb_instances_open(struct mkb_session *session, struct mkb_table *table, uint16_t count);

/* Opens one that no cache keeps. */
void mkb_instances_open_another(const struct mkb_session *session, struct mkb_table *table);

#endif
