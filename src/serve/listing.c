#include "serve/listing.h"

#include "dialect/charset.h"

void mkb_listing_require(struct mkb_listing *listing, bool ok)
{
    listing->failed |= !ok;
}

void mkb_listing_add_column(struct mkb_listing *listing, struct mkb_slice name,
                            enum mkb_listing_kind kind)
{
    struct mkb_column column = {.name = name, .nullable = true};

    if (kind == MKB_LISTS_NUMBERS) {
        column.type = (struct mkb_type){.kind = MKB_TYPE_INTEGER, .width = 8, .is_unsigned = true};
    } else {
        column.type = (struct mkb_type){.kind = MKB_TYPE_BLOB, .width = 4};
        column.type.collation =
            mkb_collation_by_id(kind == MKB_LISTS_TEXT ? MKB_UTF8MB4_GENERAL_CI : MKB_UTF8MB4_BIN);
    }
    mkb_listing_require(
        listing, !listing->failed &&
                     mkb_type_finish(&column.type, listing->dialect, listing->err) &&
                     mkb_list_push_in(listing->arena, &listing->columns, column, listing->err));
}

void mkb_listing_add_columns(struct mkb_listing *listing, const char *names)
{
    while (*names) {
        enum mkb_listing_kind kind = *names == '#'   ? MKB_LISTS_NUMBERS
                                     : *names == '=' ? MKB_LISTS_EXACT_TEXT
                                                     : MKB_LISTS_TEXT;

        names += kind != MKB_LISTS_TEXT;

        size_t size = strcspn(names, " ");

        mkb_listing_add_column(listing, mkb_slice_of(names, size), kind);
        names += size + (names[size] == ' ');
    }
}

/* `head` is a number's value, or the size of `text`. */
static void add_cell(struct mkb_listing *listing, bool is_null, uint64_t head,
                     struct mkb_slice text)
{
    struct mkb_buf *row = &listing->row;
    struct mkb_slice kept;

    if (listing->failed)
        return;

    const struct mkb_type *type = &listing->columns.items[listing->column].type;

    if (!listing->column)
        mkb_put_repeat(row, 0, mkb_bitmap_size(listing->columns.count));
    if (!is_null) {
        mkb_put_le(row, head, type->prefix_size + type->fixed_size);
        mkb_put_slice(row, text);
    } else if (!row->failed) {
        mkb_set_bit(row->data, listing->column);
    }
    if (++listing->column < listing->columns.count)
        return;
    mkb_listing_require(
        listing, mkb_buf_check(row, listing->err) &&
                     mkb_arena_copy(listing->arena, mkb_buf_slice(row), &kept, listing->err) &&
                     mkb_list_push_in(listing->arena, &listing->rows, kept, listing->err));
    listing->column = row->size = 0;
}

void mkb_listing_slice(struct mkb_listing *listing, struct mkb_slice text)
{
    add_cell(listing, !text.data, text.size, text);
}

void mkb_listing_text(struct mkb_listing *listing, const char *text)
{
    mkb_listing_slice(listing, text ? mkb_slice_text(text) : (struct mkb_slice){0});
}

void mkb_listing_cell(struct mkb_listing *listing)
{
    mkb_listing_require(listing, listing->failed || mkb_buf_check(&listing->cell, listing->err));
    add_cell(listing, false, listing->cell.size, mkb_buf_slice(&listing->cell));
    listing->cell.size = 0;
}

void mkb_listing_number_if(struct mkb_listing *listing, bool known, uint64_t number)
{
    add_cell(listing, !known, number, (struct mkb_slice){0});
}

void mkb_listing_number(struct mkb_listing *listing, uint64_t number)
{
    mkb_listing_number_if(listing, true, number);
}

bool mkb_listing_finish(struct mkb_listing *listing)
{
    mkb_buf_free(&listing->row);
    mkb_buf_free(&listing->cell);
    listing->schema.columns = listing->columns.items;
    listing->schema.column_count = (uint32_t)listing->columns.count;
    return !listing->failed;
}
