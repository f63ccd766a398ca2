#include "binlog/event_rows.h"

#include "types/json_diff.h"

static bool check_image(const struct mkb_mapped_table *table, const struct mkb_image *image,
                        struct mkb_error *err)
{
    for (uint32_t checked = 0; image->columns && checked < table->checked_count; checked++) {
        uint32_t i = table->checked_columns[checked];
        const struct mkb_type *type = &table->schema.columns[i].type;
        struct mkb_slice field = image->fields[i];

        if (!field.data)
            continue;
        if (mkb_image_is_partial(image, i) ? !mkb_json_diffs_check(mkb_field_body(type, field), err)
                                           : !mkb_families[type->kind]->check(type, field, err))
            return mkb_fail(err, err->status, "column %" PRIu32 ": %s", i + 1, err->message);
    }
    return true;
}

MKB_INLINE bool walk_rows(const struct mkb_event *event, bool check_values, uint64_t *count,
                          struct mkb_error *err)
{
    struct mkb_row_walk walk;

    *count = 0;
    if (!mkb_event_rows(event, &walk, err))
        return false;
    if (!check_values || !walk.table->checked_count)
        *count = mkb_row_walk_skip(&walk);
    for (const struct mkb_schema *schema = &walk.table->schema; mkb_row_walk_more(&walk);) {
        ++*count;
        if (!mkb_row_walk_next(&walk, err) || (check_values && walk.table->checked_count &&
                                               !(check_image(walk.table, &walk.before, err) &&
                                                 check_image(walk.table, &walk.after, err))))
            return mkb_fail(err, err->status, "row %" PRIu64 " of %.*s.%.*s: %s", *count,
                            MKB_SHOW(schema->database), MKB_SHOW(schema->name), err->message);
    }
    return true;
}

bool mkb_rows_count(const struct mkb_event *event, uint64_t *count, struct mkb_error *err)
{
    return walk_rows(event, false, count, err);
}

bool mkb_rows_check(const struct mkb_event *event, uint64_t *count, struct mkb_error *err)
{
    return walk_rows(event, true, count, err);
}

static bool make_sense(const struct mkb_event *event)
{
    struct mkb_error ignored;
    uint64_t count;

    return mkb_rows_check(event, &count, &ignored);
}

bool mkb_rows_are_opaque(const struct mkb_event *event)
{
    return event->table && event->table->sizes_uncertain &&
           event->body.rows.column_count == event->table->schema.column_count && !make_sense(event);
}

bool mkb_rows_start_certain(const struct mkb_event *event, struct mkb_row_walk *walk,
                            struct mkb_error *err)
{
    if (mkb_rows_are_opaque(event))
        return mkb_refuse(err,
                          "the rows of %.*s cannot be read: MariaDB does not log the size of its "
                          "old TIME, DATETIME and TIMESTAMP types with fractions of a second",
                          MKB_SHOW(event->table->schema.name));
    return mkb_event_rows(event, walk, err);
}
