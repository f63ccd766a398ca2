#include "serve/script.h"

#include "base/sql_error.h"
#include "base/uuid.h"
#include "binlog/body.h"

enum {
    RELEASE,
    INTERVAL,
    FAULTS,
    ANSWERS,
    SERVE_KEY_COUNT
};
static const char *const serve_keys[] = {"release", "interval", "faults", "answers", NULL};

enum {
    DO,
    TIMES,
    GTID,
    TRANSACTION,
    EVENT,
    TYPE,
    FILE_NAME,
    POSITION,
    BYTES,
    FOR,
    CODE,
    MESSAGE,
    TO,
    SERVER_UUID,
    SERVER_ID,
    LOG_BIN,
    FAULT_KEY_COUNT
};
static const char *const fault_keys[] = {
    "do",   "times",       "gtid",      "transaction", "event", "type",
    "file", "position",    "bytes",     "for",         "code",  "message",
    "to",   "server_uuid", "server_id", "log_bin",     NULL};

enum {
    QUERY,
    COLUMNS,
    ROWS,
    ANSWER_ERROR,
    ANSWER_MESSAGE,
    ANSWER_KEY_COUNT
};
static const char *const answer_keys[] = {"query", "columns", "rows", "error", "message", NULL};

const char *const mkb_fault_action_names[] = {"drop",    "stall",    "error", "purge",
                                              "restart", "failover", NULL};

/* The keys from BYTES on that each action takes. */
static const unsigned action_keys[] = {
    [MKB_FAULT_DROP] = 1 << BYTES,
    [MKB_FAULT_STALL] = 1 << BYTES | 1 << FOR,
    [MKB_FAULT_ERROR] = 1 << CODE | 1 << MESSAGE,
    [MKB_FAULT_PURGE] = 1 << TO,
    [MKB_FAULT_RESTART] = 1 << BYTES | 1 << FOR,
    [MKB_FAULT_FAILOVER] = 1 << BYTES | 1 << FOR | 1 << SERVER_UUID | 1 << SERVER_ID | 1 << LOG_BIN,
};

static bool keep_text(struct mkb_serve_script *script, const struct mkb_yaml *node,
                      const char *what, struct mkb_slice *text, struct mkb_error *err)
{
    return !node || (mkb_yaml_text(node, what, text, err) &&
                     mkb_arena_copy(&script->arena, *text, text, err));
}

static bool keep_message(struct mkb_serve_script *script, const struct mkb_yaml *node,
                         const char **message, struct mkb_error *err)
{
    struct mkb_slice text = mkb_slice_text(*message);
    bool ok = keep_text(script, node, "message", &text, err);

    *message = (const char *)text.data;
    return ok;
}

/* Keeps a GTID of either flavor in the spelling in which the stream will print it. */
static bool read_gtid(struct mkb_serve_script *script, const struct mkb_yaml *node,
                      struct mkb_slice *text, struct mkb_error *err)
{
    char room[128];
    struct mkb_buf printed = mkb_buf_fixed(room, sizeof room);
    struct mkb_maria_gtid maria;
    struct mkb_gtid gtid;

    if (!node || !mkb_yaml_text(node, "gtid", text, err))
        return !node;

    bool is_maria = !memchr(text->data, ':', text->size);

    if (is_maria ? !mkb_maria_gtid_parse(&maria, *text, err) : !mkb_gtid_parse(&gtid, *text, err))
        return mkb_yaml_blame(node, err);
    if (is_maria)
        mkb_maria_gtid_print(&printed, &maria);
    else
        mkb_gtid_print(&printed, &gtid);
    return mkb_arena_copy(&script->arena, mkb_buf_slice(&printed), text, err);
}

static bool read_event_type(const struct mkb_yaml *node, int *type, struct mkb_error *err)
{
    const char *names[UINT8_MAX + 2] = {0};
    uint8_t types[UINT8_MAX + 1];
    size_t count = 0, chosen = 0;

    if (!node)
        return true;
    for (int candidate = 0; candidate <= UINT8_MAX; candidate++) {
        types[count] = (uint8_t)candidate;
        names[count] = mkb_event_type_name(types[count]);
        count += mkb_event_type_is_known(types[count]);
    }
    names[count] = NULL;
    if (!mkb_yaml_choice(node, "type", names, &chosen, err))
        return false;
    *type = types[chosen];
    return true;
}

static bool read_trigger(struct mkb_serve_script *script, const struct mkb_yaml *const *keys,
                         struct mkb_serve_fault *fault, struct mkb_error *err)
{
    if (keys[TIMES] && mkb_slice_is(keys[TIMES]->text, "always"))
        fault->times = UINT64_MAX;
    else if (!mkb_yaml_uint(keys[TIMES], "times", 1, UINT64_MAX, &fault->times, err))
        return false;
    return read_gtid(script, keys[GTID], &fault->gtid, err) &&
           mkb_yaml_uint(keys[TRANSACTION], "transaction", 1, UINT64_MAX, &fault->transaction,
                         err) &&
           mkb_yaml_uint(keys[EVENT], "event", 1, UINT64_MAX, &fault->event, err) &&
           read_event_type(keys[TYPE], &fault->type, err) &&
           keep_text(script, keys[FILE_NAME], "file", &fault->file, err) &&
           mkb_yaml_uint(keys[POSITION], "position", MKB_MAGIC_SIZE, UINT64_MAX, &fault->position,
                         err);
}

static bool read_successor(struct mkb_serve_script *script, const struct mkb_yaml *const *keys,
                           struct mkb_serve_fault *fault, struct mkb_error *err)
{
    uint8_t uuid[MKB_UUID_SIZE];

    if (!keep_text(script, keys[SERVER_UUID], "server_uuid", &fault->server_uuid, err) ||
        !keep_text(script, keys[LOG_BIN], "log_bin", &fault->log_bin, err))
        return false;
    if (keys[SERVER_UUID] && !mkb_parse_uuid(fault->server_uuid, uuid))
        return mkb_yaml_fail(keys[SERVER_UUID], err, "'server_uuid' takes 32 hexadecimal digits");
    return mkb_yaml_uint(keys[SERVER_ID], "server_id", 1, UINT32_MAX, &fault->server_id, err);
}

static bool read_fault(struct mkb_serve_script *script, const struct mkb_yaml *node,
                       struct mkb_error *err)
{
    struct mkb_serve_fault fault = {.times = 1,
                                    .type = -1,
                                    .code = ER_SOURCE_FATAL_ERROR_READING_BINLOG,
                                    .message = "a fault of the scenario's"};
    const struct mkb_yaml *keys[FAULT_KEY_COUNT];
    size_t action = 0;

    if (!mkb_yaml_fields(node, "a fault", fault_keys, keys, err))
        return false;
    if (!keys[DO])
        return mkb_yaml_fail(node, err,
                             "a fault needs 'do': drop, stall, error, purge, restart or failover");
    if (!mkb_yaml_choice(keys[DO], "do", mkb_fault_action_names, &action, err))
        return false;
    for (unsigned key = BYTES; key < FAULT_KEY_COUNT; key++) {
        if (keys[key] && !(action_keys[action] >> key & 1))
            return mkb_yaml_fail(keys[key], err, "'do: %s' takes no '%s'",
                                 mkb_fault_action_names[action], fault_keys[key]);
    }
    fault.action = (enum mkb_fault_action)action;
    fault.microseconds = action == MKB_FAULT_STALL ? UINT64_MAX : 0;
    return read_trigger(script, keys, &fault, err) &&
           mkb_yaml_uint(keys[BYTES], "bytes", 0, UINT32_MAX, &fault.bytes, err) &&
           mkb_yaml_duration(keys[FOR], "for", &fault.microseconds, err) &&
           mkb_yaml_uint(keys[CODE], "code", 1, UINT16_MAX - 1, &fault.code, err) &&
           keep_message(script, keys[MESSAGE], &fault.message, err) &&
           keep_text(script, keys[TO], "to", &fault.purge_to, err) &&
           read_successor(script, keys, &fault, err) &&
           mkb_list_push_in(&script->arena, &script->faults, fault, err);
}

static bool read_cells(struct mkb_serve_script *script, const struct mkb_yaml *row,
                       struct mkb_canned_answer *answer, struct mkb_error *err)
{
    if (!mkb_yaml_expect(row, MKB_YAML_LIST, "a row", err))
        return false;
    if (row->count != answer->columns.count)
        return mkb_yaml_fail(row, err, "this row has %zu values, but there are %zu columns",
                             row->count, answer->columns.count);
    for (size_t i = 0; i < row->count; i++) {
        struct mkb_slice cell = {0};

        if ((!mkb_yaml_is_null(row->items[i]) &&
             !keep_text(script, row->items[i], "a value", &cell, err)) ||
            !mkb_list_push_in(&script->arena, &answer->cells, cell, err))
            return false;
    }
    return true;
}

static bool read_answer(struct mkb_serve_script *script, const struct mkb_yaml *node,
                        struct mkb_error *err)
{
    struct mkb_canned_answer answer = {.message = "an answer of the scenario's"};
    const struct mkb_yaml *keys[ANSWER_KEY_COUNT];
    bool ok = mkb_yaml_fields(node, "an answer", answer_keys, keys, err) &&
              (keys[QUERY] || mkb_yaml_fail(node, err, "an answer needs 'query'")) &&
              keep_text(script, keys[QUERY], "query", &answer.query, err) &&
              mkb_yaml_uint(keys[ANSWER_ERROR], "error", 1, UINT16_MAX - 1, &answer.error, err) &&
              keep_message(script, keys[ANSWER_MESSAGE], &answer.message, err) &&
              (!keys[COLUMNS] || mkb_yaml_expect(keys[COLUMNS], MKB_YAML_LIST, "columns", err)) &&
              (!keys[ROWS] || mkb_yaml_expect(keys[ROWS], MKB_YAML_LIST, "rows", err));

    for (size_t i = 0; ok && keys[COLUMNS] && i < keys[COLUMNS]->count; i++) {
        struct mkb_slice name;

        ok = keep_text(script, keys[COLUMNS]->items[i], "a column", &name, err) &&
             mkb_list_push_in(&script->arena, &answer.columns, name, err);
    }
    for (size_t i = 0; ok && keys[ROWS] && i < keys[ROWS]->count; i++)
        ok = read_cells(script, keys[ROWS]->items[i], &answer, err);
    return ok && mkb_list_push_in(&script->arena, &script->answers, answer, err);
}

static bool
read_each(struct mkb_serve_script *script, const struct mkb_yaml *list, const char *what,
          bool (*read)(struct mkb_serve_script *, const struct mkb_yaml *, struct mkb_error *),
          struct mkb_error *err)
{
    bool ok = !list || mkb_yaml_expect(list, MKB_YAML_LIST, what, err);

    for (size_t i = 0; ok && list && i < list->count; i++)
        ok = read(script, list->items[i], err);
    return ok;
}

bool mkb_serve_script_read(struct mkb_serve_script *script, const struct mkb_yaml *node,
                           struct mkb_error *err)
{
    static const char *const rules[] = {"attach", "start", "command", NULL};
    const struct mkb_yaml *keys[SERVE_KEY_COUNT];
    size_t rule = 0;

    if (!mkb_yaml_fields(node, "serve", serve_keys, keys, err) ||
        !mkb_yaml_choice(keys[RELEASE], "release", rules, &rule, err))
        return false;
    script->release = (enum mkb_release_rule)rule;
    return mkb_yaml_duration(keys[INTERVAL], "interval", &script->interval, err) &&
           read_each(script, keys[FAULTS], "faults", read_fault, err) &&
           read_each(script, keys[ANSWERS], "answers", read_answer, err);
}
