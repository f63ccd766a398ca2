#include "changes/changes.h"

#include "base/text.h"
#include "changes/values.h"

static const char *const op_names[] = {"insert", "update", "delete"};

static bool is_maxwell(const struct mkb_change_writer *writer)
{
    return writer->format == MKB_CHANGES_MAXWELL;
}

bool mkb_changes_set_table(struct mkb_change_writer *writer, const struct mkb_schema *schema,
                           struct mkb_error *err)
{
    struct mkb_buf *names = &writer->names;

    writer->schema = schema;
    names->size = writer->name_end.count = 0;
    mkb_put_text(names, is_maxwell(writer) ? "{\"database\":" : "{\"db\":");
    mkb_put_json_string(names, schema->database);
    mkb_put_text(names, ",\"table\":");
    mkb_put_json_string(names, schema->name);
    if (!mkb_list_push(&writer->name_end, names->size, err))
        return false;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        mkb_put_byte(names, ',');
        if (schema->columns[i].name.size)
            mkb_put_json_string(names, schema->columns[i].name);
        else
            mkb_put_format(names, "\"@%" PRIu32 "\"", i + 1);
        mkb_put_byte(names, ':');
        if (!mkb_list_push(&writer->name_end, names->size, err))
            return false;
    }
    return mkb_buf_check(names, err);
}

static void put_number(struct mkb_buf *out, const char *key, uint64_t number)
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
    mkb_put_bytes(head, writer->names.data, writer->name_end.items[0]);
    mkb_put_text(head, is_maxwell(writer) ? ",\"type\":\"" : ",\"op\":\"");
    mkb_put_text(head, op_names[source->op]);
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

/*
 * An image as an object. Its differences apply to `before`. With `changed_in`, it has only the
 * columns that are different there.
 */
static bool put_image(struct mkb_change_writer *writer, struct mkb_buf *out,
                      const struct mkb_change_image *image, const struct mkb_change_image *before,
                      const struct mkb_change_image *changed_in, struct mkb_error *err)
{
    const size_t *name_end = writer->name_end.items;
    size_t start = out->size;

    for (uint32_t i = 0; i < writer->schema->column_count; i++) {
        const struct mkb_type *type = &writer->schema->columns[i].type;
        struct mkb_slice field = image->fields[i];

        if (!holds(image, i) || (changed_in && !is_changed(writer, image, changed_in, i)))
            continue;
        mkb_put_bytes(out, writer->names.data + name_end[i], name_end[i + 1] - name_end[i]);
        if (!field.data) {
            mkb_put_text(out, "null");
        } else if (is_partial(image, i)) {
            if (!mkb_changes_put_partial(
                    writer, out, type, holds(before, i) ? before->fields[i] : (struct mkb_slice){0},
                    field, err))
                return false;
        } else if (!mkb_changes_put_value(writer, out, type, field, err)) {
            return false;
        }
    }
    /* Each name came with a comma before it; the first becomes the brace. */
    if (out->size == start)
        mkb_put_byte(out, '{');
    else
        out->data[start] = '{';
    mkb_put_byte(out, '}');
    return true;
}

static bool put_member(struct mkb_change_writer *writer, struct mkb_buf *out, struct mkb_slice key,
                       const struct mkb_change_image *image, const struct mkb_change_image *before,
                       struct mkb_error *err)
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
    mkb_list_free(&writer->name_end);
    mkb_buf_free(&writer->head);
    mkb_buf_free(&writer->text);
    mkb_buf_free(&writer->document);
}
