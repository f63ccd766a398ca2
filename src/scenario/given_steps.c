/* Tells the steps of a scenario of events apart, and takes those that define something. */
#include "base/suggest.h"
#include "scenario/given_context.h"
#include "scenario/given_keys.h"
#include "scenario/given_log.h"
#include "scenario/given_rows.h"

static bool define_file(struct mkb_given_log *log, const struct mkb_yaml *value,
                        struct mkb_error *err)
{
    return mkb_given_log_open(log, value->text, err);
}

static bool define_index(struct mkb_given_log *log, const struct mkb_yaml *value,
                         struct mkb_error *err)
{
    static const char *const keys[] = {"name", "text", NULL};
    const struct mkb_yaml *values[MKB_COUNT(keys)];
    struct mkb_slice name = {0}, text = {0};

    if (!mkb_yaml_fields(value, "'index'", keys, values, err) ||
        !mkb_yaml_text(values[0], "'name'", &name, err) ||
        !mkb_yaml_bytes(values[1], "'text'", UINT32_MAX, &text, &log->passing, err))
        return false;
    log->index_name.size = log->index.size = 0;
    mkb_put_slice(&log->index_name, name);
    mkb_put_slice(&log->index, text);
    return true;
}

static bool define_table(struct mkb_given_log *log, const struct mkb_yaml *value,
                         struct mkb_error *err)
{
    struct mkb_slice name;
    struct mkb_map_entry *entry = mkb_yaml_given_table_name(value, &name, err)
                                      ? mkb_map_insert(&log->tables, name, err)
                                      : NULL;

    if (entry && !entry->pointer)
        entry->pointer = mkb_arena_new(&log->lasting, struct mkb_given_table, 1, err);
    return entry && entry->pointer &&
           mkb_yaml_given_table(value, &log->state.dialect, entry->pointer, &log->lasting, err);
}

static bool define_context(struct mkb_given_log *log, const struct mkb_yaml *value,
                           struct mkb_error *err)
{
    struct mkb_given_context *context =
        mkb_arena_new(&log->lasting, struct mkb_given_context, 1, err);
    struct mkb_map_entry *entry =
        context && mkb_yaml_context(value, context, &log->lasting, err)
            ? mkb_map_insert(&log->contexts, mkb_slice_of(&context->id, sizeof context->id), err)
            : NULL;

    if (entry)
        entry->pointer = context;
    return entry;
}

static bool define_length(struct mkb_given_log *log, const struct mkb_yaml *value,
                          struct mkb_error *err)
{
    log->has_length = true;
    return (log->has_gtid ||
            mkb_fail(err, MKB_INVALID, "no 'gtid' step is open for this length")) &&
           mkb_yaml_uint(value, "'transaction_length'", 0, UINT64_MAX,
                         &log->gtid.transaction_length, err);
}

static const struct {
    const char *name;
    bool (*define)(struct mkb_given_log *log, const struct mkb_yaml *value, struct mkb_error *err);
} definitions[] = {
    {"file", define_file},
    {"index", define_index},
    {"table", define_table},
    {"context", define_context},
    {"transaction_length", define_length},
};

bool mkb_given_log_starts(const struct mkb_yaml *step)
{
    return step->keys && step->count == 1 && mkb_yaml_key_is(step->keys[0], MKB_LITERAL("file"));
}

static bool fail_unknown(const struct mkb_yaml *step, struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {0};

    mkb_yaml_fail(step, err,
                  "after 'file', each step is an event such as 'query' or 'rows', as "
                  "docs/importing.md lists them");
    if (!step->keys || !step->count)
        return false;
    suggestion.typed = step->keys[0]->text;
    for (const struct mkb_given_kind *kind = mkb_given_kinds; kind->keys; kind++)
        mkb_suggestion_offer(&suggestion, mkb_slice_text(kind->keys->name));
    return mkb_error_suggest(err, &suggestion);
}

static bool take_step(struct mkb_given_log *log, const struct mkb_yaml *step, struct mkb_error *err)
{
    for (size_t i = 0; step->keys && i < step->count; i++) {
        for (const struct mkb_given_kind *kind = mkb_given_kinds; kind->keys; kind++) {
            if (mkb_yaml_key_is(step->keys[i], mkb_slice_text(kind->keys->name)))
                return mkb_given_log_event(log, kind, step, step->items[i], err);
        }
    }
    for (size_t i = 0; step->keys && step->count == 1 && i < MKB_COUNT(definitions); i++) {
        if (mkb_yaml_key_is(step->keys[0], mkb_slice_text(definitions[i].name)))
            return definitions[i].define(log, step->items[0], err);
    }
    return fail_unknown(step, err);
}

bool mkb_given_log_step(struct mkb_given_log *log, const struct mkb_yaml *step,
                        struct mkb_error *err)
{
    return take_step(log, step, err) || (err->status != MKB_NO_MEMORY && mkb_yaml_blame(step, err));
}
