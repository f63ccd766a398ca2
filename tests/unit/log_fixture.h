/* A log in memory with one table, t (id INT PRIMARY KEY, body VARBINARY(255) NOT NULL). */
#ifndef MKB_TESTS_LOG_FIXTURE_H
#define MKB_TESTS_LOG_FIXTURE_H

#include "unit.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/random.h"
#include "binlog/event.h"
#include "dialect/charset.h"
#include "log/log.h"

enum {
    MOST_FILES = 400,
    MOST_ROW_BYTES = 6 + 255,
    SECOND = 1000000,
};

struct memory_file {
    char name[32];
    struct mkb_buf bytes;
};

struct fixture {
    struct mkb_error err;
    struct mkb_dialect dialect;
    struct mkb_settings settings;
    struct mkb_log_options options; /* change these and the settings before `start` */
    struct mkb_column columns[2];
    struct mkb_schema schema;
    struct mkb_log *log;
    struct mkb_log_table *table;
    struct mkb_log_session *session;
    struct mkb_log_query query;
    struct mkb_log_commit commit;

    pthread_mutex_t lock;
    struct memory_file files[MOST_FILES];
    size_t file_count;
    struct mkb_buf index;
    size_t writes_until_failure; /* 0 for never */
};

static inline uint32_t row_size(uint64_t key, uint64_t version)
{
    return 6 + (uint8_t)mkb_draw_at(version, key);
}

static inline uint8_t *store_row(uint8_t *at, uint64_t key, uint64_t version)
{
    uint32_t length = row_size(key, version) - 6;

    at = mkb_store_le(mkb_store_le(mkb_store_le(at, 0, 1), key, 4), length, 1);
    memset(at, (uint8_t)(key + version), length);
    return at + length;
}

static inline void measure_rows(const struct mkb_row_source *source, uint64_t first_key,
                                uint64_t version, uint32_t *sizes, size_t count)
{
    (void)source;
    for (size_t i = 0; i < count; i++)
        sizes[i] = row_size(first_key + i, version);
}

static inline void render_rows(const struct mkb_row_source *source, const struct mkb_row_run *runs,
                               size_t count)
{
    (void)source;
    for (const struct mkb_row_run *run = runs; run < runs + count; run++) {
        uint8_t *at = run->at;

        for (uint32_t i = 0; i < run->count; i++)
            at = store_row(at, run->key + i, run->version);
    }
}

static const struct mkb_row_source row_source = {measure_rows, render_rows};

static inline bool open_in_memory(void *context, const char *name, struct mkb_error *err)
{
    struct fixture *f = context;

    (void)err;
    assert_in_range(f->file_count, 0, MOST_FILES - 1);
    strncpy(f->files[f->file_count++].name, name, sizeof f->files->name - 1);
    return true;
}

static inline bool write_in_memory(void *context, uint64_t offset, struct mkb_slice bytes,
                                   struct mkb_error *err)
{
    struct fixture *f = context;
    struct mkb_buf *file = &f->files[f->file_count - 1].bytes;

    pthread_mutex_lock(&f->lock);
    bool fails = f->writes_until_failure && --f->writes_until_failure == 0;
    bool in_order = offset == file->size;

    if (offset + bytes.size > file->size)
        mkb_buf_extend(file, offset + bytes.size - file->size);
    mkb_store_slice(file->data + offset, bytes);
    pthread_mutex_unlock(&f->lock);
    if (f->options.sink.ordered && !in_order)
        return mkb_fail(err, MKB_USAGE, "a write is out of order");
    return !fails || mkb_fail(err, MKB_IO_ERROR, "the disk is full");
}

static inline bool close_in_memory(void *context, struct mkb_error *err)
{
    (void)context, (void)err;
    return true;
}

static inline bool patch_in_memory(void *context, const char *name, uint64_t offset, uint8_t byte,
                                   struct mkb_error *err)
{
    struct fixture *f = context;
    struct memory_file *file = &f->files[f->file_count - 1];

    (void)err;
    assert_string_equal(name, file->name);
    file->bytes.data[offset] = byte;
    return true;
}

static inline bool index_in_memory(void *context, const char *name, struct mkb_slice text,
                                   struct mkb_error *err)
{
    (void)name, (void)err;
    mkb_put_slice(&((struct fixture *)context)->index, text);
    return true;
}

static inline struct fixture *fixture_new(const char *version)
{
    static const struct mkb_key_part id = {0};
    static const struct mkb_key primary = {.parts = &id, .part_count = 1, true, true};
    struct fixture *f = calloc(1, sizeof *f);

    assert_ok(mkb_dialect_parse(&f->dialect, mkb_slice_text(version), &f->err), &f->err);
    mkb_settings_init(&f->settings, &f->dialect);
    f->columns[0] = (struct mkb_column){MKB_LITERAL("id"), {MKB_TYPE_INTEGER, .width = 4}};
    f->columns[1] = (struct mkb_column){
        MKB_LITERAL("body"), {MKB_TYPE_VARCHAR, 255, true, .collation = mkb_collation_by_id(63)}};
    for (size_t i = 0; i < MKB_COUNT(f->columns); i++)
        assert_ok(mkb_type_finish(&f->columns[i].type, &f->dialect, &f->err), &f->err);
    f->schema = (struct mkb_schema){
        MKB_LITERAL("test"), MKB_LITERAL("t"), f->columns, 2, &primary, 1, true, true};
    f->options = (struct mkb_log_options){
        .dialect = &f->dialect,
        .settings = &f->settings,
        .sink = {f, false, open_in_memory, write_in_memory, close_in_memory, patch_in_memory,
                 index_in_memory},
        .threads = 1,
    };
    f->query = (struct mkb_log_query){.time = 1700000000LL * SECOND, .text = MKB_LITERAL("DO 1")};
    f->commit = (struct mkb_log_commit){&f->query, f->query.time, 1};
    pthread_mutex_init(&f->lock, NULL);
    return f;
}

static inline void fixture_free(struct fixture *f)
{
    mkb_log_free(f->log);
    for (size_t i = 0; i < f->file_count; i++)
        mkb_buf_free(&f->files[i].bytes);
    mkb_buf_free(&f->index);
    free(f);
}

static inline bool start(struct fixture *f)
{
    struct mkb_log_table_definition definition = {.schema = &f->schema};

    return (f->log = mkb_log_new(&f->options, &f->err)) != NULL &&
           (f->table = mkb_log_open_table(f->log, &definition, &f->err)) != NULL &&
           (f->session = mkb_log_connect(f->log, &f->settings, f, &f->err)) != NULL &&
           mkb_log_start(f->log, f->query.time, &f->err);
}

static inline bool stop(struct fixture *f, enum mkb_log_ending ending)
{
    return mkb_log_stop(f->log, ending, f->query.time, &f->err) && mkb_log_finish(f->log, &f->err);
}

enum row_form {
    AS_BYTES,
    AS_RECIPES,
    AS_RANGE,
};

static inline bool log_row(struct fixture *f, struct mkb_log_change change, enum row_form form)
{
    struct mkb_log_image *images[] = {&change.before, &change.after};
    uint8_t rows[2][MOST_ROW_BYTES];

    for (size_t i = 0; i < 2; i++) {
        images[i]->bytes = mkb_slice_of(rows[i], row_size(images[i]->key, images[i]->version));
        if (form == AS_BYTES) {
            store_row(rows[i], images[i]->key, images[i]->version);
            images[i]->source = NULL;
        }
    }
    return mkb_log_row(f->session, &change, &f->err);
}

/* One statement, on the rows with `count` keys from `first`. */
static inline bool change_rows(struct fixture *f, enum mkb_log_operation operation, uint64_t first,
                               uint64_t count, enum row_form form, bool succeeds)
{
    struct mkb_log_change change = {f->table,
                                    operation,
                                    {.source = &row_source, .key = first, .version = 1},
                                    {.source = &row_source, .key = first, .version = 2}};
    bool ok =
        mkb_log_begin_rows(f->session, &f->query, &(struct mkb_log_map){f->table, 1}, 1, &f->err);

    if (form == AS_RANGE)
        ok = ok && mkb_log_row_range(f->session, &change, count, &f->err);
    for (uint64_t i = 0; ok && form != AS_RANGE && i < count; i++) {
        change.before.key = change.after.key = first + i;
        ok = log_row(f, change, form);
    }
    for (int i = operation == MKB_LOG_UPDATE ? 0 : 1; ok && form != AS_BYTES && i < 2; i++)
        ok = mkb_log_add_keys(f->session, f->table, 0, first, count, &f->err);
    return ok && mkb_log_end_statement(f->session, &f->commit, succeeds, &f->err);
}

static inline bool commit(struct fixture *f)
{
    f->commit.xid++;
    return mkb_log_commit(f->session, &f->commit, &f->err);
}

static inline bool insert(struct fixture *f, uint64_t first, uint64_t count)
{
    return change_rows(f, MKB_LOG_INSERT, first, count, AS_RANGE, true) && commit(f);
}

#endif
