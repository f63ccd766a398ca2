/* The steps that state what SQL cannot: `rows`, `table` and `raw`. */
#include "scenario/row_steps.h"

#include "scenario/row_text.h"

struct mkb_table_defaults mkb_runner_table_defaults(const struct mkb_runner *runner)
{
    const struct mkb_engine *engine = runner->engine;

    return (struct mkb_table_defaults){engine->dialect, engine->database,
                                       engine->settings.collation_server};
}

static struct mkb_slice described_key(struct mkb_buf *key, struct mkb_slice database,
                                      struct mkb_slice name)
{
    mkb_put_slice(key, database);
    mkb_put_byte(key, 0);
    mkb_put_slice(key, name);
    return mkb_buf_slice(key);
}

enum {
    KEY_ROOM = 512 /* more than the names of a described table can need */
};

struct mkb_table *mkb_runner_describe(struct mkb_runner *runner, const struct mkb_schema *schema,
                                      struct mkb_error *err)
{
    struct mkb_catalog *catalog = &runner->engine->catalog;
    uint8_t room[KEY_ROOM];
    struct mkb_buf key = mkb_buf_fixed(room, sizeof room);

    if (mkb_catalog_table(catalog, NULL, schema->database, schema->name)) {
        mkb_fail(err, MKB_INVALID, "the table '%.*s' exists; its rows need no description",
                 MKB_SHOW(schema->name));
        return NULL;
    }

    struct mkb_table *table = mkb_arena_new(&catalog->arena, struct mkb_table, 1, err);
    struct mkb_map_entry *entry =
        table ? mkb_map_insert(&runner->described,
                               described_key(&key, schema->database, schema->name), err)
              : NULL;

    if (!entry)
        return NULL;
    table->schema = schema;
    return entry->pointer = table;
}

struct mkb_table *mkb_runner_table(struct mkb_runner *runner, struct mkb_session *session,
                                   struct mkb_slice name, struct mkb_error *err)
{
    struct mkb_catalog *catalog = &runner->engine->catalog;
    struct mkb_slice database = session->database;
    uint8_t room[KEY_ROOM];
    struct mkb_buf key = mkb_buf_fixed(room, sizeof room);

    mkb_table_name_split(name, &database, &name);

    struct mkb_map_entry *entry =
        mkb_map_find(&runner->described, described_key(&key, database, name));

    if (entry && !key.failed && !mkb_catalog_table(catalog, &session->temporary, database, name))
        return entry->pointer;
    return mkb_catalog_need_table(catalog, &session->temporary, database, name, err);
}

static bool run_table(struct mkb_runner *runner, struct mkb_actor *actor,
                      const struct mkb_step *step, struct mkb_error *err)
{
    static const char *const keys[] = {MKB_TABLE_KEYS, NULL};
    const struct mkb_yaml *values[MKB_COUNT(keys)];
    const struct mkb_table_defaults defaults = mkb_runner_table_defaults(runner);
    struct mkb_arena *arena = &runner->engine->catalog.arena;
    struct mkb_schema *schema = mkb_arena_new(arena, struct mkb_schema, 1, err);

    (void)actor;
    return schema && mkb_yaml_fields(step->value, "'table'", keys, values, err) &&
           mkb_yaml_schema(step->value, values, &defaults, schema, arena, err) &&
           mkb_runner_describe(runner, schema, err);
}

const struct mkb_step_kind mkb_table_step = {
    .takes_no_time = true,
    .run = run_table,
};

/* The parts of one statement. */
struct statement {
    size_t count;
    struct mkb_rows_text parts[];
};

static bool compile_rows(struct mkb_scenario *scenario, struct mkb_step *step,
                         struct mkb_error *err)
{
    const struct mkb_yaml *node = step->value;
    bool is_list = node->kind == MKB_YAML_LIST && node->count;
    size_t count = is_list ? node->count : 1;
    struct statement *statement = mkb_arena_alloc(
        &scenario->arena, sizeof *statement + count * sizeof *statement->parts, err);

    for (; statement && statement->count < count; statement->count++) {
        if (!mkb_yaml_rows(is_list ? node->items[statement->count] : node,
                           &statement->parts[statement->count], err))
            return false;
    }
    step->detail = statement;
    return statement;
}

static bool change_rows(struct mkb_stated *stated, struct mkb_table *table,
                        const struct mkb_rows_text *part)
{
    struct mkb_buf scratch = {0};
    const struct mkb_row_reader reader = {&stated->session->values, table->schema,
                                          .scratch = &scratch};
    bool ok = true;

    for (size_t i = 0; ok && i < part->values->count; i++) {
        const struct mkb_yaml *node = part->values->items[i];
        struct mkb_stated_row row;

        ok = (mkb_yaml_row(&reader, part->operation, node, &row) &&
              mkb_stated_change(stated, table, part->operation, &row)) ||
             mkb_yaml_blame(node, stated->err);
    }
    mkb_buf_free(&scratch);
    return ok;
}

/* All its tables are mapped before the first row. */
static bool state(struct mkb_runner *runner, struct mkb_stated *stated,
                  const struct statement *statement)
{
    for (size_t i = 0; i < 2 * statement->count; i++) {
        const struct mkb_rows_text *part = &statement->parts[i % statement->count];
        struct mkb_table *table =
            mkb_runner_table(runner, stated->session, part->table->text, stated->err);

        if (!table || !(i < statement->count ? mkb_stated_use(stated, table, part->operation)
                                             : change_rows(stated, table, part)))
            return mkb_yaml_blame(part->table, stated->err);
    }
    return true;
}

static bool run_rows(struct mkb_runner *runner, struct mkb_actor *actor,
                     const struct mkb_step *step, struct mkb_error *err)
{
    struct mkb_stated stated = {0};
    bool ok = mkb_stated_open(&stated, actor->session, runner->now, &step->extras->pins, err) &&
              state(runner, &stated, step->detail);

    ok = mkb_stated_close(&stated, ok);
    mkb_stated_free(&stated);
    return ok && mkb_actor_release_gtid(actor, err);
}

const struct mkb_step_kind mkb_rows_step = {
    .options = MKB_STEP_TAKES_KEY(SESSION) | MKB_STEP_TAKES_KEY(AT) | MKB_STEP_TAKES_KEY(PIN) |
               MKB_STEP_TAKES_KEY(GTID),
    .compile = compile_rows,
    .run = run_rows,
};

bool mkb_yaml_raw_event(const struct mkb_yaml *node, struct mkb_log_raw_event *event,
                        struct mkb_arena *arena, struct mkb_error *err)
{
    enum {
        TYPE,
        FLAGS,
        SERVER_ID,
        BODY
    };
    static const char *const keys[] = {"type", "flags", "server_id", "body", NULL};
    const struct mkb_yaml *values[MKB_COUNT(keys)];
    uint64_t type = 0, flags = 0, server_id = 0;

    if (!mkb_yaml_fields(node, "'raw'", keys, values, err) ||
        !mkb_yaml_uint(values[TYPE], "'type'", 0, UINT8_MAX, &type, err) ||
        !mkb_yaml_uint(values[FLAGS], "'flags'", 0, UINT16_MAX, &flags, err) ||
        !mkb_yaml_uint(values[SERVER_ID], "'server_id'", 1, UINT32_MAX, &server_id, err) ||
        !mkb_yaml_bytes(values[BODY], "'body'", INT32_MAX, &event->body, arena, err))
        return false;
    event->type = (uint8_t)type;
    event->flags = (uint16_t)flags;
    event->server_id = (uint32_t)server_id;
    return values[TYPE] || mkb_yaml_fail(node, err, "'raw' needs the event's 'type', a number");
}

static bool compile_raw(struct mkb_scenario *scenario, struct mkb_step *step, struct mkb_error *err)
{
    struct mkb_log_raw_event *event =
        mkb_arena_new(&scenario->arena, struct mkb_log_raw_event, 1, err);

    step->detail = event;
    return event && mkb_yaml_raw_event(step->value, event, &scenario->arena, err);
}

static bool run_raw(struct mkb_runner *runner, struct mkb_actor *actor, const struct mkb_step *step,
                    struct mkb_error *err)
{
    struct mkb_log_raw_event event = *(const struct mkb_log_raw_event *)step->detail;

    (void)actor;
    event.time = runner->now;
    return mkb_log_raw(runner->log, &event, err);
}

const struct mkb_step_kind mkb_raw_step = {
    .options = MKB_STEP_TAKES_KEY(AT),
    .needs_log = true,
    .compile = compile_raw,
    .run = run_raw,
};
