#include "sql/ast.h"

void mkb_statement_put_visible(struct mkb_buf *out, const struct mkb_statement *statement,
                               struct mkb_span span)
{
    for (size_t i = 0; i < statement->hidden.count; i++) {
        struct mkb_span hidden = statement->hidden.items[i];

        if (hidden.start < span.start || hidden.end > span.end)
            continue;
        mkb_put_slice(out,
                      mkb_statement_part(statement, (struct mkb_span){span.start, hidden.start}));
        span.start = hidden.end;
    }
    mkb_put_slice(out, mkb_statement_part(statement, span));
}
