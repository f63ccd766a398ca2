#include "changes/changes.h"

#include "base/text.h"
#include "changes/values.h"

static const char op_names[][sizeof "insert"] = {"insert", "update", "delete"};

static bool is_maxwell(const struct mkb_change_writer *writer)
{
    return writer->format == MKB_CHANGES_MAXWELL;
}

bool mkb_changes_set_table(struct mkb_change_writer *writer, const struct mkb_schema *schema,
                           struct mkb_error *err)
{
    struct mkb_buf *names = &writer->names;

    writer->schema = schema;
    names->size = writer->columns.count = 0;
    mkb_put_text(names, is_maxwell(writer) ? "{\"database\":" : "{\"db\":");
    mkb_put_json_string(names, schema->database);
    mkb_put_text(names, ",\"table\":");
    mkb_put_json_string(names, schema->name);
    writer->table_size = names->size;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        struct mkb_change_column *column = mkb_list_add(&writer->columns, err);

        if (!column)
            return false;
        mkb_changes_choose_style(column, &schema->columns[i].type, writer->format);
        column->key_start = names->size;
        mkb_put_byte(names, ',');
        if (schema->columns[i].name.size)
            mkb_put_json_string(names, schema->columns[i].name);
        else
            mkb_put_format(names, "\"@%" PRIu32 "\"", i + 1);
        mkb_put_byte(names, ':');
        column->key_size = names->size - column->key_start;
    }
    mkb_buf_reserve(names, MKB_KEY_STEP);
    return mkb_buf_check(names, err);
}

static inline void put_number(struct mkb_buf *out, const char *key, uint64_t number)
{
    mkb_put_text(out, key);
    mkb_put_uint(out, number);
}

static void put_native_source(struct mkb_buf *head, const struct mkb_change_source *source)
{
    mkb_put_text(head, ",\"gtid\":");
    if (source->gtid.size)
        mkb_put_json_string(head, source->gtid);
    else
        mkb_put_text(head, "null");
    mkb_put_text(head, ",\"file\":");
    mkb_put_json_string(head, source->file);
    put_number(head, ",\"pos\":", source->position);
    put_number(head, ",\"resume\":", source->resume);
}

static void put_maxwell_source(struct mkb_buf *head, const struct mkb_change_source *source)
{
    if (source->has_xid)
        put_number(head, ",\"xid\":", source->xid);
    if (source->commits)
        mkb_put_text(head, ",\"commit\":true");
    mkb_put_text(head, ",\"position\":");
    mkb_put_json_string(head, source->file);
    head->size -= !head->failed; /* the closing quote */
    put_number(head, ":", source->position);
    mkb_put_byte(head, '"');
    if (source->gtid.size) {
        mkb_put_text(head, ",\"gtid\":");
        mkb_put_json_string(head, source->gtid);
    }
}

bool mkb_changes_set_source(struct mkb_change_writer *writer,
                            const struct mkb_change_source *source, struct mkb_error *err)
{
    struct mkb_buf *head = &writer->head;

    writer->op = source->op;
    head->size = 0;
    mkb_put_bytes(head, writer->names.data, writer->table_size);
    mkb_put_text(head, is_maxwell(writer) ? ",\"type\":\"" : ",\"op\":\"");
    mkb_put_bytes(head, op_names[source->op], sizeof *op_names - 1);
    put_number(head, "\",\"ts\":", source->timestamp);
    if (is_maxwell(writer))
        put_maxwell_source(head, source);
    else
        put_native_source(head, source);
    return mkb_buf_check(head, err);
}

static bool holds(const struct mkb_change_image *image, uint32_t column)
{
    return image && (!image->present || mkb_bit(image->present, column));
}

static bool is_partial(const struct mkb_change_image *image, uint32_t column)
{
    return image->partial && mkb_bit(image->partial, column);
}

static bool is_changed(const struct mkb_change_writer *writer,
                       const struct mkb_change_image *before, const struct mkb_change_image *after,
                       uint32_t column)
{
    if (!holds(after, column))
        return false;
    if (is_partial(after, column))
        return after->fields[column].size != writer->schema->columns[column].type.prefix_size;
    return !mkb_slice_equal(before->fields[column], after->fields[column]);
}

/* Each member came with a comma before it; the first becomes the brace. */
static void close_object(struct mkb_buf *out, size_t start)
{
    if (out->size == start)
        mkb_put_byte(out, '{');
    else
        out->data[start] = '{';
    mkb_put_byte(out, '}');
}

/* Takes the text of a member from the before image, which has just been printed. */
static void repeat_member(struct mkb_buf *out, const struct mkb_change_column *column)
{
    size_t size = column->text_end - column->text_start;
    uint8_t *at = mkb_buf_extend(out, size);

    if (at) {
        memcpy(at, out->data + column->text_start, size);
        *at = ',';
    }
}

/*
 * An image's differences apply to `before`. With `changed_in`, it has only the columns that are
 * different there.
 */
static bool put_some_members(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_change_image *image,
                             const struct mkb_change_image *before,
                             const struct mkb_change_image *changed_in, struct mkb_error *err)
{
    for (uint32_t i = 0; i < writer->schema->column_count; i++) {
        if (!holds(image, i) || (changed_in && !is_changed(writer, image, changed_in, i)))
            continue;
        if (image->fields[i].data && is_partial(image, i)) {
            if (!mkb_changes_put_partial(
                    writer, out, i, holds(before, i) ? before->fields[i] : (struct mkb_slice){0},
                    image->fields[i], err))
                return false;
        } else if (!is_maxwell(writer) && holds(before, i) &&
                   mkb_slice_equal(before->fields[i], image->fields[i])) {
            repeat_member(out, &writer->columns.items[i]);
        } else if (!mkb_changes_put_members(writer, out, image->fields, i, i + 1, err)) {
            return false;
        }
    }
    return true;
}

static inline bool put_image(struct mkb_change_writer *writer, struct mkb_buf *out,
                             const struct mkb_change_image *image,
                             const struct mkb_change_image *before,
                             const struct mkb_change_image *changed_in, struct mkb_error *err)
{
    size_t start = out->size;

    if (before || changed_in || image->present || image->partial
            ? !put_some_members(writer, out, image, before, changed_in, err)
            : !mkb_changes_put_members(writer, out, image->fields, 0, writer->schema->column_count,
                                       err))
        return false;
    close_object(out, start);
    writer->object_start = start;
    writer->object_end = out->size;
    return true;
}

static inline bool put_member(struct mkb_change_writer *writer, struct mkb_buf *out,
                              struct mkb_slice key, const struct mkb_change_image *image,
                              const struct mkb_change_image *before, struct mkb_error *err)
{
    mkb_put_slice(out, key);
    if (image)
        return put_image(writer, out, image, before, NULL, err);
    mkb_put_text(out, "null");
    return true;
}

bool mkb_changes_put(struct mkb_change_writer *writer, struct mkb_buf *out,
                     const struct mkb_change_image *before, const struct mkb_change_image *after,
                     struct mkb_error *err)
{
    before = writer->op == MKB_CHANGE_INSERT ? NULL : before;
    after = writer->op == MKB_CHANGE_DELETE ? NULL : after;
    mkb_put_slice(out, mkb_buf_slice(&writer->head));
    if (!is_maxwell(writer)) {
        if (!put_member(writer, out, MKB_LITERAL(",\"before\":"), before, NULL, err) ||
            !put_member(writer, out, MKB_LITERAL(",\"after\":"), after, before, err))
            return false;
    } else if (!put_member(writer, out, MKB_LITERAL(",\"data\":"), after ? after : before, before,
                           err)) {
        return false;
    } else if (before && after) {
        mkb_put_text(out, ",\"old\":");
        if (!put_image(writer, out, before, NULL, after, err))
            return false;
    }
    mkb_put_text(out, "}\n");
    return mkb_buf_check(out, err);
}

bool mkb_changes_put_row(struct mkb_change_writer *writer, struct mkb_buf *out,
                         const struct mkb_slice *fields, struct mkb_error *err)
{
    if (!put_image(writer, out, &(struct mkb_change_image){.fields = fields}, NULL, NULL, err))
        return false;
    mkb_put_byte(out, '\n');
    return mkb_buf_check(out, err);
}

void mkb_changes_free(struct mkb_change_writer *writer)
{
    mkb_buf_free(&writer->names);
    mkb_list_free(&writer->columns);
    mkb_buf_free(&writer->head);
    mkb_buf_free(&writer->text);
    mkb_buf_free(&writer->document);
    mkb_stencils_free(&writer->stencils);
}
