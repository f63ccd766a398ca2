/* A generated statement has no SQL of its own, so it shows its outline, with ? for values. */
#include "base/sql_text.h"
#include "workload/plan.h"

bool mkb_plan_text(struct mkb_plan *plan, struct mkb_statement_plan *statement)
{
    static const char *const verbs[] = {[MKB_LOG_INSERT] = "INSERT INTO ",
                                        [MKB_LOG_UPDATE] = "UPDATE ",
                                        [MKB_LOG_DELETE] = "DELETE FROM "};
    const struct mkb_schema *schema = statement->table->table->schema;
    enum mkb_log_operation operation = statement->given->operation;
    struct mkb_buf out = {0};

    mkb_put_text(&out, verbs[operation]);
    mkb_put_sql_name(&out, schema->database, '`');
    mkb_put_byte(&out, '.');
    mkb_put_sql_name(&out, schema->name, '`');
    for (size_t i = 0; operation == MKB_LOG_UPDATE && i < statement->drawn.count; i++) {
        mkb_put_text(&out, i ? ", " : " SET ");
        mkb_put_sql_name(&out, schema->columns[statement->drawn.items[i]].name, '`');
        mkb_put_text(&out, " = ?");
    }
    mkb_put_text(&out, operation == MKB_LOG_INSERT ? " VALUES (...)" : " WHERE ...");

    bool ok = mkb_buf_check(&out, plan->err) &&
              mkb_arena_copy(&plan->arena, mkb_buf_slice(&out), &statement->text, plan->err);

    mkb_buf_free(&out);
    return ok;
}
