#include "fuzz/forms.h"

#include "base/text.h"
#include "binlog/fields.h"
#include "fuzz/loose.h"

/* Stages "FOLDERnumberENDING". */
static bool stage(struct mkb_forms *forms, const char *folder, const char *ending,
                  const struct mkb_buf *bytes)
{
    char name[512];

    snprintf(name, sizeof name, "%s%04" PRIu64 "%s", folder, forms->count, ending);
    return mkb_buf_check(bytes, forms->err) &&
           mkb_staging_put(forms->staging, name, mkb_buf_slice(bytes), forms->err);
}

/* Whether the key that has been put together is a new one. It is then emptied. */
static bool is_new(struct mkb_forms *forms)
{
    struct mkb_map_entry *entry =
        mkb_map_insert(&forms->seen, mkb_buf_slice(&forms->key), forms->err);

    forms->key.size = 0;
    forms->key.failed |= !entry;
    return entry && !entry->number++;
}

/* A string as Go, libFuzzer and AFL++ all read it. */
static void put_quoted(struct mkb_buf *out, struct mkb_slice bytes)
{
    mkb_put_byte(out, '"');
    for (const uint8_t *at = bytes.data; at < bytes.data + bytes.size; at++) {
        if (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') {
            mkb_put_byte(out, *at);
        } else {
            mkb_put_text(out, "\\x");
            mkb_put_hex(out, mkb_slice_of(at, 1));
        }
    }
    mkb_put_byte(out, '"');
}

static bool stage_go_seed(struct mkb_forms *forms, struct mkb_slice log)
{
    const char *test = forms->options->go_test;
    char folder[256];

    snprintf(folder, sizeof folder, "testdata/fuzz/%s/", test ? test : "FuzzBinlog");
    forms->out.size = 0;
    mkb_put_text(&forms->out, "go test fuzz v1\n[]byte(");
    put_quoted(&forms->out, log);
    mkb_put_text(&forms->out, ")\n");
    return stage(forms, folder, "", &forms->out);
}

/* What the forms keep as they go through one log. */
struct pass {
    struct mkb_visitor visitor;
    struct mkb_forms *forms;
    const struct mkb_event *event;
    struct mkb_buf packets;
    uint8_t sequence;
    struct mkb_loose_log context; /* the format description, then each table map */
};

/* A packet is its size, its number, 0 for an event, and the event. */
static void start_packet(struct pass *pass, size_t event_size)
{
    mkb_put_le(&pass->packets, 1 + event_size, 3);
    mkb_put_byte(&pass->packets, ++pass->sequence);
    mkb_put_byte(&pass->packets, 0);
}

static void put_artificial_packet(struct pass *pass, uint8_t type, const struct mkb_body *body,
                                  uint64_t position)
{
    bool checksum = pass->event->file->format.checksum == MKB_CHECKSUM_CRC32;
    struct mkb_buf *made = &pass->forms->out;

    made->size = 0;
    mkb_body_encode(made, body);
    start_packet(pass, MKB_HEADER_SIZE + made->size + (checksum ? MKB_CHECKSUM_SIZE : 0));
    mkb_event_put(&pass->packets,
                  &(struct mkb_header){0, type, pass->event->header.server_id, 0,
                                       (uint32_t)position,
                                       type == MKB_EVENT_ROTATE ? MKB_FLAG_ARTIFICIAL : 0},
                  mkb_buf_slice(made), checksum);
    pass->packets.failed |= made->failed;
}

/* A source first names the file, and sends a heartbeat when it has nothing more for a while. */
static void put_packet(struct pass *pass)
{
    const struct mkb_event *event = pass->event;
    const struct mkb_slice file = MKB_LITERAL("mysql-bin.000001");
    bool is_first = event->offset == MKB_MAGIC_SIZE;

    if (is_first)
        put_artificial_packet(pass, MKB_EVENT_ROTATE,
                              &(struct mkb_body){MKB_BODY_ROTATE, .rotate = {event->offset, file}},
                              0);
    start_packet(pass, event->bytes.size);
    mkb_put_slice(&pass->packets, event->bytes);
    if (is_first && !pass->packets.failed)
        pass->packets.data[pass->packets.size - event->bytes.size + MKB_HEADER_FLAGS_AT] &=
            ~MKB_FLAG_IN_USE;
    if (event->closes_group && event->group->ordinal == 1)
        put_artificial_packet(pass, MKB_EVENT_HEARTBEAT,
                              &(struct mkb_body){MKB_BODY_HEARTBEAT, .heartbeat.file = file},
                              event->end);
}

static bool stage_packets(struct pass *pass)
{
    static const uint8_t end_of_file[] = {0xfe, 0, 0, 2, 0};

    mkb_put_le(&pass->packets, sizeof end_of_file, 3);
    mkb_put_byte(&pass->packets, ++pass->sequence);
    mkb_put_bytes(&pass->packets, end_of_file, sizeof end_of_file);
    return stage(pass->forms, "packets/", ".packets", &pass->packets);
}

/* Events of one dialect, type and layout are written once. Rows differ by their columns. */
static bool is_new_event(struct mkb_forms *forms, const struct mkb_event *event)
{
    const struct mkb_schema *schema = event->table ? &event->table->schema : NULL;

    mkb_put_format(&forms->key, "%s %u %d ", event->file->format.server_version, event->header.type,
                   event->has_checksum);
    for (uint32_t i = 0; schema && i < schema->column_count; i++)
        mkb_put_byte(&forms->key, schema->columns[i].type.code);
    if (!schema)
        mkb_put_uint(&forms->key, event->body.kind == MKB_BODY_QUERY
                                      ? event->body.query.status.size
                                      : event->stored_body.size / 16);
    return is_new(forms);
}

static bool stage_event(struct pass *pass)
{
    const struct mkb_event *event = pass->event;
    struct mkb_forms *forms = pass->forms;
    struct mkb_loose_log *context = &pass->context;
    struct mkb_loose_event own = {event->header, event->stored_body, .keeps_length = true}, all[3];
    struct mkb_loose_log single = {.events.items = all, .err = forms->err};
    char ending[64];

    for (size_t i = 0; i < context->events.count; i++) {
        const struct mkb_loose_event *earlier = &context->events.items[i];

        if (i && (event->body.kind != MKB_BODY_ROWS ||
                  mkb_load_le(earlier->body.data, MKB_TABLE_ID_SIZE) != event->body.rows.table_id))
            continue;
        all[i > 0] = *earlier;
        single.events.count = 1 + (i > 0);
    }
    all[single.events.count++] = own;
    if ((event->body.kind == MKB_BODY_FORMAT || event->body.kind == MKB_BODY_TABLE_MAP) &&
        !mkb_list_push(&context->events, own, forms->err))
        return false;
    if (!is_new_event(forms, event))
        return true;
    forms->out.size = 0;
    mkb_put_text(&forms->out, MKB_MAGIC);
    snprintf(ending, sizeof ending, "-%" PRIu64 "-%s.event", event->offset,
             mkb_event_type_name(event->header.type));
    return mkb_loose_write(&single, MKB_MAGIC_SIZE, false, &forms->out) &&
           stage(forms, "events/", ending, &forms->out);
}

static void add_token(struct mkb_forms *forms, struct mkb_slice token)
{
    put_quoted(&forms->key, token);
    if (!is_new(forms))
        return;
    put_quoted(&forms->dictionary, token);
    mkb_put_byte(&forms->dictionary, '\n');
}

/* The first value of each field, column type and size, if it is worth a token. */
static void offer_token(struct mkb_visitor *visitor, const struct mkb_event_field *field)
{
    struct pass *pass = (struct pass *)visitor;
    struct mkb_forms *forms = pass->forms;
    bool is_column = field->shown_as == MKB_AS_COLUMN;
    struct mkb_slice token = field->shown_as == MKB_AS_TEXT ? field->text : field->bytes;

    if (token.size < 3 || token.size > (is_column ? 8 : 20) ||
        !mkb_field_is_stored(field, pass->event) ||
        !(is_column || field->shown_as == MKB_AS_TEXT || field->shown_as == MKB_AS_BYTES))
        return;
    mkb_put_text(&forms->key, is_column ? "column" : field->name);
    mkb_put_byte(&forms->key, is_column ? field->type->code : 0);
    mkb_put_byte(&forms->key, (uint8_t)token.size);
    if (is_new(forms))
        add_token(forms, token);
}

static bool stage_parts(struct mkb_forms *forms, struct mkb_slice log, unsigned wanted)
{
    struct mkb_reader *reader = mkb_reader_open_memory("", log, NULL, forms->err);
    struct pass pass = {{offer_token}, forms};
    bool ok = reader;

    while (ok && (ok = mkb_reader_next(reader, &pass.event, forms->err)) && pass.event) {
        if (pass.event->in_payload)
            continue;
        if (wanted & MKB_CORPUS_PACKETS)
            put_packet(&pass);
        ok = (!(wanted & MKB_CORPUS_EVENTS) || stage_event(&pass)) &&
             (!(wanted & MKB_CORPUS_DICTIONARY) ||
              mkb_event_walk(pass.event, &pass.visitor, forms->err));
    }
    ok = ok && mkb_buf_check(&forms->key, forms->err) &&
         (!(wanted & MKB_CORPUS_PACKETS) || stage_packets(&pass));
    mkb_buf_free(&pass.packets);
    mkb_loose_free(&pass.context);
    mkb_reader_close(reader);
    return ok;
}

bool mkb_forms_add(struct mkb_forms *forms, const struct mkb_sample *sample)
{
    struct mkb_slice log = mkb_buf_slice(&sample->log);
    unsigned wanted = forms->options->forms;

    forms->count++;
    return stage(forms, "", ".binlog", &sample->log) &&
           stage(forms, "", ".yaml", &sample->scenario) &&
           stage(forms, "", ".changes.jsonl", &sample->changes) &&
           (!(wanted & MKB_CORPUS_GO) || stage_go_seed(forms, log)) &&
           (!(wanted & ~MKB_CORPUS_GO) || stage_parts(forms, log, wanted));
}

bool mkb_forms_finish(struct mkb_forms *forms)
{
    /* The magic number, the words that a consumer acts on, and packed numbers of each size. */
    const struct mkb_slice fixed[] = {MKB_LITERAL(MKB_MAGIC),
                                      MKB_LITERAL("BEGIN"),
                                      MKB_LITERAL("COMMIT"),
                                      MKB_LITERAL("ROLLBACK"),
                                      MKB_LITERAL("SAVEPOINT "),
                                      MKB_LITERAL("XA START "),
                                      MKB_LITERAL("\xfc\xfb\0"),
                                      MKB_LITERAL("\xfd\0\0\1"),
                                      MKB_LITERAL("\xfe\xff\xff\xff\xff\xff\xff\xff\x7f")};

    if (!(forms->options->forms & MKB_CORPUS_DICTIONARY))
        return true;
    for (size_t i = 0; i < MKB_COUNT(fixed); i++)
        add_token(forms, fixed[i]);
    return mkb_buf_check(&forms->key, forms->err) &&
           mkb_buf_check(&forms->dictionary, forms->err) &&
           mkb_staging_put(forms->staging, "binlog.dict", mkb_buf_slice(&forms->dictionary),
                           forms->err);
}

void mkb_forms_free(struct mkb_forms *forms)
{
    mkb_map_free(&forms->seen);
    mkb_buf_free(&forms->out);
    mkb_buf_free(&forms->key);
    mkb_buf_free(&forms->dictionary);
}
