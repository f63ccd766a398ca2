#include "fuzz/sample.h"

#include "base/random.h"
#include "base/text.h"
#include "build/build.h"
#include "build/expect.h"

struct cook {
    const struct mkb_pantry *pantry;
    struct mkb_random random;
    struct mkb_buf *out;
    struct mkb_coverage *coverage; /* NULL while an ingredient is tried */
    /* Of the template that is being expanded. */
    enum mkb_feature_kind feature;
    const char *name, *line_start;
};

static uint64_t draw(struct cook *cook, uint64_t bound)
{
    return mkb_random_below(&cook->random, bound);
}

/* The '|' or the '>' that ends this alternative. */
static const char *end_of_alternative(const char *at)
{
    for (int depth = 0; depth || (*at != '|' && *at != '>'); at++)
        depth += (*at == '<') - (*at == '>');
    return at;
}

static const char *expand(struct cook *cook, const char *at, uint64_t counter);

/* These take what follows a '<', and give what follows its '>'. */
static const char *expand_repeat(struct cook *cook, const char *text, uint64_t count)
{
    for (uint64_t i = 1; i <= count; i++)
        expand(cook, text, i);
    return end_of_alternative(text) + 1;
}

static const char *expand_choice(struct cook *cook, const char *at, uint64_t counter)
{
    const char *chosen = at;

    for (uint64_t seen = 2; *(at = end_of_alternative(at)) == '|'; seen++) {
        at++;
        chosen = draw(cook, seen) ? chosen : at;
    }

    const char *end = expand(cook, chosen, counter);

    if (cook->coverage)
        mkb_coverage_note(cook->coverage, cook->feature, cook->name,
                          mkb_slice_of(chosen, (size_t)(end - chosen)));
    return at + 1;
}

static const char *expand(struct cook *cook, const char *at, uint64_t counter)
{
    for (;;) {
        size_t plain = strcspn(at, "<|>#~\n");
        char *after;

        mkb_put_bytes(cook->out, at, plain);
        at += plain;
        if (*at == '<') {
            uint64_t count = strtoull(at + 1, &after, 10);

            at = *after == '*' ? expand_repeat(cook, after + 1, count)
                               : expand_choice(cook, at + 1, counter);
        } else if (*at == '\n') {
            mkb_put_byte(cook->out, *at++);
            mkb_put_text(cook->out, cook->line_start);
        } else if (*at == '#' || *at == '~') {
            mkb_put_uint(cook->out, *at++ == '#' ? counter : draw(cook, 10));
        } else {
            return at;
        }
    }
}

static void put_template(struct cook *cook, const char *text, enum mkb_feature_kind feature,
                         const char *name)
{
    cook->feature = feature;
    cook->name = name;
    expand(cook, text, 0);
}

/* After a bar, YAML leaves SQL as it is. */
static const char step_start[] = "  - |\n    ";

static void put_lines(struct cook *cook, const struct mkb_ingredient *ingredient,
                      const char *line_start)
{
    if (cook->coverage)
        mkb_coverage_note(cook->coverage, MKB_FEATURE_VARIANT, ingredient->text,
                          (struct mkb_slice){0});
    mkb_put_text(cook->out, cook->line_start = line_start);
    put_template(cook, ingredient->text, MKB_FEATURE_VARIANT, ingredient->text);
    mkb_put_byte(cook->out, '\n');
}

/* One of those that have a bit in `*left`, which it clears; or NULL. */
static const struct mkb_ingredient *take(struct cook *cook, enum mkb_ingredient_kind kind,
                                         uint64_t *left)
{
    uint64_t rest = *left;

    if (!rest)
        return NULL;
    for (uint64_t skip = draw(cook, (uint64_t)__builtin_popcountll(rest)); skip; skip--)
        rest &= rest - 1;
    *left ^= rest & -rest;
    return &mkb_ingredients[kind][__builtin_ctzll(rest)];
}

static void put_some(struct cook *cook, enum mkb_ingredient_kind kind, uint64_t count,
                     const char *line_start)
{
    uint64_t left = cook->pantry->usable[kind];

    for (; count && left; count--)
        put_lines(cook, take(cook, kind, &left), line_start);
}

enum {
    MOST_COLUMNS = 17
};

struct table {
    const struct mkb_ingredient *columns[MOST_COLUMNS];
    bool nullable[MOST_COLUMNS];
    size_t count;
    bool has_key;
};

static void put_create_table(struct cook *cook, struct table *table)
{
    mkb_put_format(cook->out, "%sCREATE TABLE t (%s", step_start,
                   table->has_key ? "id INT PRIMARY KEY, " : "");
    for (size_t i = 0; i < table->count; i++) {
        uint64_t any = cook->pantry->usable[MKB_INGREDIENT_COLUMN];
        const struct mkb_ingredient *column = take(cook, MKB_INGREDIENT_COLUMN, &any);

        table->columns[i] = column;
        table->nullable[i] = draw(cook, 4);
        if (cook->coverage)
            mkb_coverage_note(cook->coverage, MKB_FEATURE_COLUMN, column->types,
                              (struct mkb_slice){0});
        mkb_put_format(cook->out, "%sc%zu ", i ? ", " : "", i + 1);
        put_template(cook, column->text, MKB_FEATURE_VARIANT, column->types);
        mkb_put_text(cook->out, table->nullable[i] ? " NULL" : " NOT NULL");
    }
    mkb_put_text(cook->out, ")\n");
}

static void put_value(struct cook *cook, const struct table *table, size_t index)
{
    const struct mkb_ingredient *column = table->columns[index];

    if (cook->coverage && table->nullable[index] && !draw(cook, 6))
        mkb_put_text(cook->out, "NULL");
    else
        put_template(cook, column->values, MKB_FEATURE_VALUE, column->types);
}

static void put_changes(struct cook *cook, const struct table *table)
{
    size_t changed = draw(cook, table->count);

    mkb_put_format(cook->out, "%sINSERT IGNORE INTO t VALUES", step_start);
    for (uint64_t row = 1, rows = 1 + draw(cook, 3); row <= rows; row++) {
        mkb_put_text(cook->out, row > 1 ? ",\n      (" : "\n      (");
        if (table->has_key)
            mkb_put_format(cook->out, "%" PRIu64 ", ", row);
        for (size_t i = 0; i < table->count; i++) {
            put_value(cook, table, i);
            mkb_put_text(cook->out, i + 1 < table->count ? ", " : ")");
        }
    }
    mkb_put_byte(cook->out, '\n');
    if (draw(cook, 2)) {
        mkb_put_format(cook->out, "%sUPDATE IGNORE t SET c%zu = ", step_start, changed + 1);
        put_value(cook, table, changed);
        mkb_put_text(cook->out, " LIMIT 1\n");
    }
    if (!draw(cook, 3))
        mkb_put_text(cook->out, "  - DELETE FROM t LIMIT 1\n");
}

/* A table that is made in `setup` leaves the log with rows alone. */
static void put_table(struct cook *cook, size_t column_count)
{
    struct table table = {.count = column_count,
                          .has_key = cook->pantry->has_key_type && draw(cook, 3)};
    bool is_logged = !draw(cook, 4);

    mkb_put_text(cook->out, is_logged ? "steps:\n" : "setup:\n");
    put_create_table(cook, &table);
    mkb_put_text(cook->out, is_logged ? "" : "steps:\n");
    put_changes(cook, &table);
}

#define MYSQL_OPENING(tag)                                                                         \
    "{previous_gtids: auto}\n{gtid: 3e11fa47-71ca-11e1-9e33-c80aa9429562:" tag "1, gtid_flags: 1"  \
    "<|, first_committed: 2023-12-31 23:59:59.5, first_version: 80014>}\n"                         \
    "{query: BEGIN, thread_id: 8, with: 1}"

/* One transaction, which a replica may have logged again, or a group commit have taken in. */
static void put_events(struct cook *cook)
{
    static const struct mkb_ingredient context = {
        NULL, "context: {id: 1, database: test, options: 0, sql_mode: 0, catalog: std, "
              "charsets: [33, 33, 8]<|, lc_time_names: 4><|, collation_database: 25>}"};
    static const struct mkb_ingredient mysql = {NULL, MYSQL_OPENING("")};
    static const struct mkb_ingredient tagged = {NULL, MYSQL_OPENING("<|tag:>")};
    static const struct mkb_ingredient mariadb = {
        NULL, "{gtid_list: auto}\n{gtid: 0-1-1<|, gtid_flags: 0xe, commit_id: 7>}"};
    const struct mkb_dialect *dialect = &cook->pantry->dialect;
    struct mkb_format format;

    mkb_format_init(&format, dialect, true, 0);
    mkb_put_format(
        cook->out,
        "steps:\n  - file: mysql-bin.000001\n  - {format: %s, at: 2024-01-01 00:00:00}\n",
        format.server_version);
    put_lines(cook, &context, "  - ");
    put_lines(cook,
              dialect->has[MKB_GTIDS_HAVE_DOMAINS] ? &mariadb
              : dialect->has[MKB_GTIDS_HAVE_TAGS]  ? &tagged
                                                   : &mysql,
              "  - ");
    put_some(cook, MKB_INGREDIENT_EVENTS, 1 + draw(cook, 3), "  - ");
    mkb_put_text(cook->out, "  - {xid: 9}\n  - {stop: true}\n");
}

void mkb_sample_draw(struct mkb_sample *sample, const struct mkb_pantry *pantry, uint64_t seed,
                     struct mkb_coverage *coverage)
{
    static const struct mkb_ingredient start = {
        NULL, "start: <1970-01-01 00:00:01|2024-0<1|7>-1~ 0~:00:00.~~~~~~|2038-01-19 03:00:00>"};
    static const struct mkb_ingredient end = {NULL, "<  - FLUSH LOGS|end: <open|shutdown>>"};
    struct cook cook = {pantry, {seed}, &sample->scenario, coverage};
    bool has_table = pantry->usable[MKB_INGREDIENT_COLUMN] && draw(&cook, 4);

    if (!has_table && !draw(&cook, 4)) {
        put_events(&cook);
        return;
    }
    put_lines(&cook, &start, "");
    mkb_put_format(cook.out, "server:\n  version: %s\n", pantry->dialect.name);
    put_some(&cook, MKB_INGREDIENT_SETTING, draw(&cook, 5), "  ");
    if (has_table)
        put_table(&cook, 1 + draw(&cook, 1 + draw(&cook, MOST_COLUMNS)));
    else
        mkb_put_text(cook.out, "steps:\n");
    put_some(&cook, MKB_INGREDIENT_STORY, draw(&cook, 2) + !has_table, step_start);
    put_lines(&cook, &end, "");
}

/* A sink that keeps its first file. */
struct keeper {
    struct mkb_buf *bytes;
    unsigned opened;
};

static bool open_file(void *context, const char *name, struct mkb_error *err)
{
    (void)name, (void)err;
    ((struct keeper *)context)->opened++;
    return true;
}

static bool keep(void *context, uint64_t offset, struct mkb_slice bytes, struct mkb_error *err)
{
    struct keeper *keeper = context;

    (void)offset;
    if (keeper->opened == 1)
        mkb_put_slice(keeper->bytes, bytes);
    return mkb_buf_check(keeper->bytes, err);
}

static bool patch(void *context, const char *name, uint64_t offset, uint8_t byte,
                  struct mkb_error *err)
{
    struct keeper *keeper = context;

    (void)name, (void)err;
    if (keeper->opened == 1)
        keeper->bytes->data[offset] = byte;
    return true;
}

static bool run(struct mkb_sample *sample, const struct mkb_scenario *scenario,
                struct mkb_error *err)
{
    struct keeper log = {&sample->log}, changes = {&sample->changes};
    const struct mkb_sink sink = {&log, true, open_file, keep, mkb_sink_close_nothing, patch};
    const struct mkb_sink answers = {&changes, true, open_file, keep};
    struct mkb_expect expect = {.sink = &answers};
    struct mkb_log_tap tap;
    const struct mkb_run_options options = {
        .log = {.sink = sink, .threads = 1, .taps = &tap, .tap_count = 1}};
    struct mkb_runner *runner = NULL;

    /* Those of events have no rows. */
    if (scenario->given)
        return mkb_build_into(scenario, &(struct mkb_build_options){0}, sink, NULL, NULL, err);

    bool ok = mkb_expect_start(&expect, &tap, err) &&
              (runner = mkb_runner_new(scenario, &options, err)) && mkb_runner_end(runner, err);

    mkb_runner_free(runner);
    return ok;
}

bool mkb_sample_build(struct mkb_sample *sample, bool *built, struct mkb_error *err)
{
    const struct mkb_scenario_input input = {.text = mkb_buf_slice(&sample->scenario)};
    struct mkb_scenario *scenario = NULL;
    struct mkb_error why = {0};

    *built = mkb_buf_check(&sample->scenario, &why) &&
             (scenario = mkb_scenario_compile(&input, &why)) && run(sample, scenario, &why);
    mkb_scenario_free(scenario);
    return *built || why.status != MKB_NO_MEMORY || mkb_fail_memory(err);
}

void mkb_sample_free(struct mkb_sample *sample)
{
    mkb_buf_free(&sample->scenario);
    mkb_buf_free(&sample->log);
    mkb_buf_free(&sample->changes);
    mkb_list_free(&sample->features.numbers);
}

static bool try_alone(const struct mkb_pantry *pantry, enum mkb_ingredient_kind kind, uint64_t bit,
                      bool *built, struct mkb_error *err)
{
    struct mkb_pantry one = *pantry;
    struct mkb_sample sample = {0};
    struct cook cook = {&one, {0}, &sample.scenario};

    memset(one.usable, 0, sizeof one.usable);
    one.usable[kind] = bit;
    mkb_put_format(cook.out, "server:\n  version: %s\n", one.dialect.name);
    put_some(&cook, MKB_INGREDIENT_SETTING, 1, "  ");
    if (kind == MKB_INGREDIENT_COLUMN)
        put_table(&cook, 1);
    else
        mkb_put_text(cook.out, "steps:\n  - COMMIT\n");
    put_some(&cook, MKB_INGREDIENT_STORY, 1, step_start);

    bool ok = mkb_sample_build(&sample, built, err);

    mkb_sample_free(&sample);
    return ok;
}

bool mkb_pantry_try(struct mkb_pantry *pantry, struct mkb_error *err)
{
    /* Events suit every version. */
    for (size_t kind = 0; kind < MKB_INGREDIENT_EVENTS; kind++) {
        for (uint64_t left = pantry->usable[kind]; left; left &= left - 1) {
            bool built;

            if (!try_alone(pantry, kind, left & -left, &built, err))
                return false;
            pantry->usable[kind] ^= built ? 0 : left & -left;
        }
    }
    return true;
}
