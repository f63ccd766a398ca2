#include "scenario/generate.h"

#include "scenario/generate_values.h"

enum {
    TRANSACTIONS,
    SIZE,
    SESSIONS,
    RATE,
    ROLLBACKS,
    EACH,
    MIX,
    VALUES,
    KEY_COUNT
};
static const char *const generate_keys[] = {"transactions", "size", "sessions", "rate", "rollbacks",
                                            "each",         "mix",  "values",   NULL};

enum {
    MIX_WEIGHT,
    MIX_EACH,
    MIX_KEY_COUNT
};
static const char *const mix_keys[] = {"weight", "each", NULL};

/* The first three are the operations. */
enum {
    ROWS = MKB_LOG_DELETE + 1,
    SET,
    PICK,
    STATEMENT_KEY_COUNT
};
static const char *const statement_keys[] = {"insert", "update", "delete", "rows",
                                             "set",    "pick",   NULL};

#define DEFAULT_INTERVAL (UINT64_C(1000) * MKB_TICKS)
#define MOST_SIZE (UINT64_C(1) << 60)
#define MOST_TRANSACTIONS UINT64_C(1000000000000000)

struct mkb_generate {
    const struct mkb_yaml *node;
    struct mkb_workload_context *context;
    struct mkb_workload workload;
    struct mkb_workload_run *run;
    struct mkb_arena arena;
};

static bool read_set(struct mkb_arena *arena, const struct mkb_yaml *node,
                     struct mkb_workload_statement *statement, struct mkb_error *err)
{
    bool is_list = node->kind == MKB_YAML_LIST;
    size_t count = is_list ? node->count : 1;

    if (statement->operation != MKB_LOG_UPDATE)
        return mkb_yaml_fail(node, err, "'set' is only for an update");
    if (!count)
        return mkb_yaml_fail(node, err, "'set' names no column; leave it out to change them all");
    if (node->kind == MKB_YAML_MAP)
        return mkb_yaml_fail(node, err,
                             "'set' is a list of columns; say what they get under 'values'");

    struct mkb_workload_text *names = mkb_arena_new(arena, struct mkb_workload_text, count, err);

    statement->set = names;
    statement->set_count = count;
    for (size_t i = 0; names && i < count; i++) {
        if (!mkb_generate_read_text(is_list ? node->items[i] : node, "a column", &names[i], err))
            return false;
    }
    return names;
}

static bool read_statement(struct mkb_arena *arena, const struct mkb_yaml *node,
                           struct mkb_workload_statement *statement, struct mkb_error *err)
{
    static const char *const picks[] = {"uniform", "zipf", "latest", "sequential", NULL};
    const struct mkb_yaml *field[STATEMENT_KEY_COUNT];
    size_t pick = MKB_PICK_UNIFORM;

    if (node->kind != MKB_YAML_MAP)
        return mkb_yaml_fail(node, err,
                             "a workload's statement looks like {insert: TABLE, rows: 1}");
    if (!mkb_yaml_fields(node, "a workload's statement", statement_keys, field, err))
        return false;
    if (!!field[MKB_LOG_INSERT] + !!field[MKB_LOG_UPDATE] + !!field[MKB_LOG_DELETE] != 1)
        return mkb_yaml_fail(node, err,
                             "a statement has just one of 'insert', 'update' and 'delete'");
    while (!field[statement->operation])
        statement->operation++;
    if (field[PICK] && statement->operation == MKB_LOG_INSERT)
        return mkb_yaml_fail(field[PICK], err, "'pick' is only for an update or a delete");
    statement->least_rows = statement->most_rows = 1;
    if (!mkb_generate_read_text(field[statement->operation], "a table", &statement->table, err) ||
        !mkb_generate_read_counts(field[ROWS], "rows", &statement->least_rows,
                                  &statement->most_rows, err) ||
        !mkb_yaml_choice(field[PICK], "pick", picks, &pick, err))
        return false;
    if (!statement->most_rows || statement->most_rows > MKB_WORKLOAD_MOST_ROWS)
        return mkb_yaml_fail(field[ROWS], err, "'rows' must reach 1, and be at most %" PRIu64,
                             MKB_WORKLOAD_MOST_ROWS);
    statement->pick = (enum mkb_pick)pick;
    return !field[SET] || read_set(arena, field[SET], statement, err);
}

static bool read_each(struct mkb_arena *arena, const struct mkb_yaml *node,
                      struct mkb_workload_shape *shape, struct mkb_error *err)
{
    bool is_list = node->kind == MKB_YAML_LIST;
    size_t count = is_list ? node->count : 1;

    if (!count)
        return mkb_yaml_fail(node, err, "a transaction needs at least one statement");

    struct mkb_workload_statement *statements =
        mkb_arena_new(arena, struct mkb_workload_statement, count, err);

    shape->statements = statements;
    shape->statement_count = count;
    for (size_t i = 0; statements && i < count; i++) {
        if (!read_statement(arena, is_list ? node->items[i] : node, &statements[i], err))
            return false;
    }
    return statements;
}

static bool read_mixed(struct mkb_arena *arena, const struct mkb_yaml *node,
                       struct mkb_workload_shape *shape, struct mkb_error *err)
{
    const struct mkb_yaml *field[MIX_KEY_COUNT];

    if (node->kind == MKB_YAML_LIST)
        return read_each(arena, node, shape, err);
    if (!mkb_yaml_fields(node, "an item of 'mix'", mix_keys, field, err) ||
        !mkb_generate_read_weight(field[MIX_WEIGHT], &shape->weight, err))
        return false;
    return field[MIX_EACH] ? read_each(arena, field[MIX_EACH], shape, err)
                           : mkb_yaml_fail(node, err, "an item of 'mix' needs 'each'");
}

static bool read_shapes(struct mkb_generate *generate, const struct mkb_yaml *each,
                        const struct mkb_yaml *mix, struct mkb_error *err)
{
    if (!each == !mix)
        return mkb_yaml_fail(each ? mix : generate->node, err,
                             "'generate' takes either 'each' or 'mix'");
    if (mix && !mkb_yaml_expect(mix, MKB_YAML_LIST, "mix", err))
        return false;

    size_t count = mix ? mix->count : 1;
    struct mkb_workload_shape *shapes =
        mkb_arena_new(&generate->arena, struct mkb_workload_shape, count + 1, err);
    uint64_t weights = 0;

    if (!shapes)
        return false;
    for (size_t i = 0; i < count; i++) {
        shapes[i].weight = MKB_GENERATE_UNIT_WEIGHT;
        if (mix ? !read_mixed(&generate->arena, mix->items[i], &shapes[i], err)
                : !read_each(&generate->arena, each, shapes, err))
            return false;
        weights += shapes[i].weight;
    }
    generate->workload.shapes = shapes;
    generate->workload.shape_count = count;
    return weights || mkb_yaml_fail(mix, err, "'mix' needs an item whose weight is above 0");
}

static bool read_extent(struct mkb_generate *generate, const struct mkb_yaml *transactions,
                        const struct mkb_yaml *size, struct mkb_error *err)
{
    struct mkb_workload *workload = &generate->workload;

    if (!transactions == !size)
        return mkb_yaml_fail(size ? size : generate->node, err,
                             "'generate' takes either 'transactions' or 'size'");
    if (!mkb_yaml_uint(transactions, "transactions", 0, MOST_TRANSACTIONS, &workload->transactions,
                       err) ||
        !mkb_yaml_size(size, "size", &workload->size, err))
        return false;
    return workload->size <= MOST_SIZE || mkb_yaml_fail(size, err, "'size' is over an EiB");
}

static bool read_workload(struct mkb_generate *generate, struct mkb_error *err)
{
    struct mkb_workload *workload = &generate->workload;
    const struct mkb_yaml *field[KEY_COUNT];

    workload->sessions = 1;
    workload->interval = DEFAULT_INTERVAL;
    if (!mkb_yaml_fields(generate->node, "generate", generate_keys, field, err) ||
        !read_extent(generate, field[TRANSACTIONS], field[SIZE], err) ||
        !mkb_yaml_uint(field[SESSIONS], "sessions", 1, MKB_WORKLOAD_MOST_SESSIONS,
                       &workload->sessions, err) ||
        !mkb_generate_read_rate(field[RATE], &workload->interval, err) ||
        !mkb_generate_read_share(field[ROLLBACKS], "rollbacks", &workload->rollbacks, err))
        return false;
    if (workload->rollbacks > MKB_SHARE_WHOLE / 100 * 99)
        return mkb_yaml_fail(field[ROLLBACKS], err, "'rollbacks' can be at most 99%%");
    return read_shapes(generate, field[EACH], field[MIX], err) &&
           (!field[VALUES] ||
            mkb_generate_read_values(&generate->arena, field[VALUES], workload, err));
}

static bool blame(const struct mkb_generate *generate, struct mkb_error *err)
{
    const struct mkb_yaml *culprit = generate->context->culprit;

    if (err->status != MKB_INVALID && err->status != MKB_UNSUPPORTED &&
        err->status != MKB_SQL_ERROR)
        return false;
    /* An offset would be one into the definition of a table or a trigger. */
    err->has_offset = false;
    return mkb_yaml_blame(culprit ? culprit : generate->node, err);
}

struct mkb_generate *mkb_generate_start(const struct mkb_yaml *node,
                                        struct mkb_workload_context *context, struct mkb_error *err)
{
    struct mkb_generate *generate = calloc(1, sizeof *generate);

    if (!generate) {
        mkb_fail_memory(err);
        return NULL;
    }
    generate->node = node;
    generate->context = context;
    context->culprit = NULL;
    if (read_workload(generate, err))
        generate->run = mkb_workload_start(&generate->workload, context, err);
    if (generate->run)
        return generate;
    blame(generate, err);
    mkb_generate_free(generate);
    return NULL;
}

bool mkb_generate_advance(struct mkb_generate *generate, uint64_t commits, bool *finished,
                          struct mkb_error *err)
{
    return mkb_workload_advance(generate->run, commits, finished, err) || blame(generate, err);
}

void mkb_generate_free(struct mkb_generate *generate)
{
    if (!generate)
        return;
    mkb_workload_free(generate->run);
    mkb_arena_free(&generate->arena);
    free(generate);
}
