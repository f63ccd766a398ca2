#include "scenario/client.h"

#include "scenario/sql_pieces.h"

static size_t line_end(struct mkb_slice text, size_t at)
{
    const uint8_t *end = memchr(text.data + at, '\n', text.size - at);

    return end ? (size_t)(end - text.data) : text.size;
}

/* The rest of the line, if the client's command `word` stands at `at`. */
static bool is_command(struct mkb_slice text, size_t at, const char *word,
                       struct mkb_slice *argument)
{
    size_t after = at + strlen(word);

    if (after > text.size || !mkb_slice_is(mkb_slice_of(text.data + at, after - at), word) ||
        (after < text.size && !mkb_is_space(text.data[after])))
        return false;
    *argument = mkb_slice_trim(mkb_slice_of(text.data + after, line_end(text, after) - after));
    return true;
}

/* A client that keeps comments sends one that follows the delimiter with the statement. */
static void take_trailer(struct mkb_slice text, const struct mkb_sql_options *options,
                         struct mkb_client_cut *cut)
{
    size_t at = cut->next;

    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    if (at == text.size || (text.data[at] != '#' && text.data[at] != '-'))
        return;

    struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);

    if (piece.kind == MKB_PIECE_LINE_COMMENT) {
        cut->trailer = cut->next;
        cut->next = piece.end;
    }
}

struct mkb_client_cut mkb_client_find_end(struct mkb_slice text, const char *delimiter,
                                          const struct mkb_sql_options *options)
{
    struct mkb_slice argument;
    size_t size = strlen(delimiter);
    struct mkb_client_cut cut = {.end = text.size, .next = text.size};

    /* USE and DELIMITER are the client's own, and end with their line. */
    size_t first = mkb_sql_skip_comments(text, 0, options);

    if (is_command(text, first, "delimiter", &argument) ||
        (is_command(text, first, "use", &argument) && argument.size &&
         !memmem(argument.data, argument.size, delimiter, size))) {
        cut.end = cut.next = line_end(text, first);
        return cut;
    }
    for (size_t at = 0; at < text.size;) {
        if (text.data[at] == (uint8_t)delimiter[0] && text.size - at >= size &&
            !memcmp(text.data + at, delimiter, size)) {
            cut.end = at;
            cut.next = at + size;
            if (options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS])
                take_trailer(text, options, &cut);
            break;
        }

        struct mkb_piece piece = mkb_sql_piece(text, at, (uint8_t)delimiter[0], options);

        cut.has_comments |= piece.kind >= MKB_PIECE_LINE_COMMENT;
        at = piece.end;
    }
    return cut;
}

size_t mkb_client_lead(const struct mkb_source_text *typed, const struct mkb_sql_options *options)
{
    struct mkb_slice text = typed->text;
    bool keeps = options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS];
    size_t at = 0;

    while (at < text.size) {
        if (mkb_is_space(text.data[at])) {
            at++;
            continue;
        }
        if (text.data[at] != '#' && text.data[at] != '-')
            break;

        struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);
        bool indented = at ? text.data[at - 1] != '\n' : typed->columns_before;

        if (piece.kind != MKB_PIECE_LINE_COMMENT || piece.open || (keeps && indented))
            break;
        at = piece.end;
    }
    return at;
}

/* Sends a part of the file, with LF for CRLF. */
static bool send_part(struct mkb_client *client, struct mkb_slice text, size_t at, size_t end,
                      struct mkb_error *err)
{
    while (at < end) {
        const uint8_t *found = memmem(text.data + at, MKB_MIN(end + 1, text.size) - at, "\r\n", 2);
        size_t stop = found ? (size_t)(found - text.data) : end;

        if (!mkb_list_push(&client->shifts, ((struct mkb_client_shift){client->edited.size, at}),
                           err))
            return false;
        mkb_put_bytes(&client->edited, text.data + at, stop - at);
        at = stop + 1;
    }
    return true;
}

/* Each MariaDB dump opens with this. Its \- is a command to the client, which takes it out. */
static size_t sandbox_command_end(struct mkb_slice text)
{
    static const char opening[] = "/*M!999999\\-";
    size_t size = strlen(opening);

    return text.size > size && !memcmp(text.data, opening, size) ? size : 0;
}

static bool edit(struct mkb_client *client, struct mkb_slice typed,
                 const struct mkb_client_cut *cut, const struct mkb_sql_options *options,
                 struct mkb_error *err)
{
    struct mkb_slice text = mkb_slice_of(typed.data, cut->end);
    bool keeps = options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS];
    size_t sent = sandbox_command_end(text);

    if (sent && !send_part(client, typed, 0, sent - strlen("\\-"), err))
        return false;
    for (size_t at = 0, next; cut->has_comments && at < text.size; at = next) {
        struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);
        bool block = piece.kind == MKB_PIECE_BLOCK_COMMENT && !piece.open;

        next = piece.end;
        if (at < sent || (!block && (keeps || piece.kind != MKB_PIECE_LINE_COMMENT)))
            continue;
        if (!send_part(client, typed, sent, keeps ? next : at, err))
            return false;
        sent = next;
        /* Kept or not, a block comment parts what is around it. */
        if (block && next < text.size && !mkb_is_space(text.data[next]))
            mkb_put_byte(&client->edited, ' ');
    }
    return send_part(client, typed, sent, text.size, err) &&
           (!cut->trailer || send_part(client, typed, cut->trailer, cut->next, err)) &&
           mkb_buf_check(&client->edited, err);
}

static bool set_delimiter(struct mkb_client *client, struct mkb_slice argument,
                          struct mkb_error *err)
{
    size_t size = 0;

    while (size < argument.size && !mkb_is_space(argument.data[size]))
        size++;
    argument.size = size;
    if (size > 2 && strchr("'\"`", argument.data[0]) && argument.data[size - 1] == argument.data[0])
        argument = mkb_slice_of(argument.data + 1, size - 2);
    if (!argument.size || argument.size >= sizeof client->delimiter ||
        memchr(argument.data, 0, argument.size) || memchr(argument.data, '\\', argument.size))
        return mkb_fail(err, MKB_INVALID,
                        "DELIMITER takes 1 to %zu characters with no backslash, such as ;; or $$",
                        sizeof client->delimiter - 1);
    memcpy(client->delimiter, argument.data, argument.size);
    client->delimiter[argument.size] = '\0';
    return true;
}

bool mkb_client_send(struct mkb_client *client, const struct mkb_source_text *typed,
                     const struct mkb_client_cut *cut, const struct mkb_sql_options *options,
                     struct mkb_slice *sent, struct mkb_error *err)
{
    struct mkb_slice text = mkb_slice_of(typed->text.data, cut->end), argument;
    size_t first = mkb_sql_skip_comments(text, 0, options);

    client->edited.size = client->shifts.count = sent->size = 0;
    if (first == text.size)
        return true;
    if (is_command(text, first, "delimiter", &argument))
        return set_delimiter(client, argument, err) || mkb_source_blame(typed, first, err);
    if (is_command(text, first, "source", &argument) || text.data[first] == '\\') {
        mkb_refuse(err, "of the client's commands only DELIMITER and USE are supported; to "
                        "read several files, give a scenario an 'include' step for each");
        return mkb_source_blame(typed, first, err);
    }
    *sent = text;
    if (!cut->has_comments && !cut->trailer && !sandbox_command_end(text) &&
        !memchr(text.data, '\r', text.size))
        return true;

    bool ok = edit(client, typed->text, cut, options, err);

    *sent = mkb_buf_slice(&client->edited);
    return ok;
}

size_t mkb_client_typed_offset(const struct mkb_client *client, size_t offset)
{
    struct mkb_client_shift last = {0};

    for (size_t i = 0; i < client->shifts.count && client->shifts.items[i].edited <= offset; i++)
        last = client->shifts.items[i];
    return last.typed + offset - last.edited;
}

void mkb_client_free(struct mkb_client *client)
{
    mkb_buf_free(&client->edited);
    mkb_list_free(&client->shifts);
}
