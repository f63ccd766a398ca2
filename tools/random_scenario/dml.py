"""Statements that read and change rows."""

import json

from random_scenario.columns import document, quoted
from random_scenario.dice import Dice
from random_scenario.tables import Column, Table

PATHS = ("'$.a'", "'$.b'", "'$.tags'", "'$.tags[0]'", "'$[0]'", "'$[5]'", "'$.a.b'", "'$.new'")


def value(dice: Dice, column: Column) -> str:
    if dice.chance(2 if column.has("NOT NULL") else 9):
        return "NULL"
    if dice.chance(4):
        return "DEFAULT"
    return dice.choice(column.type.odd) if column.type.odd and dice.chance(7) else column.type.good()


def new_value(dice: Dice, table: Table, column: Column) -> str:
    if column.has(" AS ("):
        return "DEFAULT"
    if column.name != "id":
        return value(dice, column)
    if column.has("AUTO_INCREMENT") and dice.chance(50):
        return dice.one("NULL", "NULL", "0", "DEFAULT")
    table.last_id += dice.one(1, 1, 1, 2)
    return str(dice.randint(1, table.last_id) if dice.chance(12) else table.last_id)


def json_edit(dice: Dice, name: str) -> str:
    new = dice.one("1", "'s'", "'a longer piece of new text'", "70000", "2.50", "NULL", "TRUE", "JSON_ARRAY(1, 'a')")
    if not dice.mariadb and dice.chance(10):
        new = f"CAST({quoted(json.dumps(document(dice)))} AS JSON)"
    target = json_edit(dice, name) if dice.chance(20) else name
    edit = f"({target}, {dice.choice(PATHS)}"
    return dice.one(
        f"JSON_SET{edit}, {new})", f"JSON_SET{edit}, {new})", f"JSON_REPLACE{edit}, {new})", f"JSON_REMOVE{edit})"
    )


def expression(dice: Dice, table: Table, column: Column) -> str:
    """A new value for the column that depends on the row."""
    name, family, literal = column.name, column.type.family, column.type.good()
    number = dice.choice(table.of("integer", "decimal", "real") or [column]).name
    other = dice.choice(
        table.of("integer", "decimal", "text", "member", "date", "datetime", "timestamp") or [column]
    ).name
    if dice.chance(12):
        twin = dice.choice(table.of(family)).name
        return dice.one(
            twin, twin, other, f"COALESCE({name}, {literal})", f"IF({condition(dice, table)}, {literal}, {name})"
        )
    if family in ("integer", "decimal", "real"):
        operand = dice.one("1", "1", "2", "10", "100", "1.5", "0.1", "0", number)
        cast = f"CAST({number} AS {dice.one('SIGNED', 'UNSIGNED', 'DECIMAL(12,1)')})"
        arithmetic = f"{name} {dice.one('+', '+', '-', '-', '*', '/', '%', 'DIV')} {operand}"
        return (
            arithmetic
            if dice.chance(80)
            else dice.one(f"-{name}", cast, f"({arithmetic}) * 2", f"ROUND({arithmetic}, 1)")
        )
    if family in ("text", "binary"):
        return dice.one(f"CONCAT({name}, {literal})", f"CONCAT({name}, '-', {other})", f"REPEAT({name}, 2)",
                        f"CAST({other} AS CHAR)", f"UPPER({name})", f"CONCAT('n', {number} * 2)")  # fmt: skip
    if family in ("date", "datetime", "timestamp"):
        return dice.one(
            "NOW()", "NOW(3)", f"{name} + INTERVAL 1 {dice.one('DAY', 'MONTH', 'HOUR')}", f"CAST({name} AS DATE)"
        )
    return json_edit(dice, name) if family == "json" else literal


def condition(dice: Dice, table: Table, depth: int = 0) -> str:
    if depth < 2 and dice.chance(20):
        left, right = (condition(dice, table, depth + 1) for _ in range(2))
        return dice.one(f"{left} AND {right}", f"{left} AND {right}", f"({left} OR {right})", f"NOT ({left})")
    column = table.columns[0] if dice.chance(55) else dice.choice(table.columns)
    name, family = column.name, column.type.family

    def literal() -> str:
        return str(dice.randint(0, table.last_id + 1)) if name == "id" else column.type.good()

    if family in ("json", "other") or dice.chance(3 if name == "id" else 20):
        return f"{name} IS {dice.maybe(50, 'NOT ')}NULL"
    if family == "text" and dice.chance(30):
        return f"{name} {dice.maybe(20, 'NOT ')}LIKE {quoted(dice.one('a%', '%b%', '_', 'N_il', '%'))}"
    return dice.one(
        f"{name} = {literal()}",
        f"{name} = {literal()}",
        f"{name} {dice.one('<', '<=', '>', '>=', '<>', '<=>')} {literal()}",
        f"{name} {dice.one('<', '>', '>=')} {literal()}",
        f"{name} {dice.maybe(15, 'NOT ')}IN ({literal()}, {literal()}, {literal()})",
        f"{name} BETWEEN {' AND '.join(sorted((literal(), literal()), key=lambda text: (len(text), text)))}",
        f"{name} % 2 = 0" if family == "integer" else f"{name} = {literal()}",
    )


def row_choice(dice: Dice, table: Table) -> str:
    clauses = f" WHERE {condition(dice, table)}" if dice.chance(85) else ""
    if dice.chance(20):
        # SQL leaves the order of ties open, so the key settles them.
        sortable = [column.name for column in table.columns if column.type.keyable]
        names = dict.fromkeys(dice.some(sortable, 1)[: dice.one(0, 1)] + (table.key or sortable))
        clauses += " ORDER BY " + ", ".join(name + dice.maybe(40, " DESC") for name in names)
        return clauses + dice.maybe(50, " LIMIT 1", " LIMIT 2", " LIMIT 3")
    return clauses + dice.maybe(6, " LIMIT 1", " LIMIT 2")


def assignments(dice: Dice, table: Table, upsert: bool = False) -> str:
    def new(column: Column) -> str:
        if upsert and dice.chance(50):
            return f"VALUES({column.name})"
        if column.name == "id":
            return dice.one("id + 10", "id + 1", "id - 1", str(table.last_id + 1))
        return expression(dice, table, column) if dice.chance(55) else value(dice, column)

    columns = table.writable()[dice.chance(88) :] or table.writable()
    return ", ".join(f"{column.name} = {new(column)}" for column in dice.some(columns, dice.one(1, 1, 3)))


def named_columns(dice: Dice, table: Table) -> list[Column]:
    def wanted(column: Column) -> bool:
        if column.has("AUTO_INCREMENT"):
            return dice.chance(30)
        needed = column.name in ("id", *table.key) or (column.has("NOT NULL") and not column.has("DEFAULT"))
        return dice.chance(98 if needed else 65)

    return [column for column in table.writable() if wanted(column)] or table.columns[:1]


def insert(dice: Dice, table: Table, verb: str = "", rows: int = 0) -> str:
    verb = verb or dice.choices(["INSERT", "INSERT IGNORE", "REPLACE"], [75, 13, 12])[0]
    upsert = verb != "REPLACE" and not rows and dice.chance(18)
    tail = f" ON DUPLICATE KEY UPDATE {assignments(dice, table, upsert)}" if upsert else ""
    if upsert or verb == "REPLACE":
        table.last_id = max(table.last_id - dice.randint(0, 2), 0)
    columns = named_columns(dice, table)
    names = f" ({', '.join(column.name for column in columns)})"
    if not rows and dice.chance(8):
        pairs = ", ".join(f"{column.name} = {new_value(dice, table, column)}" for column in columns)
        return f"{verb} INTO {table.name} SET {pairs}{tail}"
    if dice.chance(40):
        columns, names = [column for column in table.columns if not column.has("INVISIBLE")], ""
    lists = (", ".join(new_value(dice, table, c) for c in columns) for _ in range(rows or dice.one(1, 1, 1, 2, 3, 5)))
    return f"{verb} INTO {table.name}{names} VALUES ({'), ('.join(lists)}){tail}"


def insert_select(dice: Dice, table: Table, source: Table) -> str:
    def selected(column: Column) -> str:
        if column.name == "id":
            return dice.one("id", "id + 20", f"id + {table.last_id}")
        twins = source.of(column.type.family) if column.type.family != "other" else []
        return dice.choice(twins).name if twins and dice.chance(80) else column.type.good()

    columns = named_columns(dice, table)
    verb = dice.one("INSERT", "INSERT", "INSERT IGNORE", "REPLACE")
    return (
        f"{verb} INTO {table.name} ({', '.join(c.name for c in columns)})"
        f" SELECT {', '.join(map(selected, columns))} FROM {source.name}{row_choice(dice, source)}"
    )


def update(dice: Dice, table: Table) -> str:
    return f"UPDATE {dice.maybe(5, 'IGNORE ')}{table.name} SET {assignments(dice, table)}{row_choice(dice, table)}"


def delete(dice: Dice, table: Table) -> str:
    return f"DELETE FROM {table.name}{row_choice(dice, table)}"


def select(dice: Dice, table: Table) -> str:
    return f"SELECT * FROM {table.name}{row_choice(dice, table)}{dice.maybe(50, ' FOR UPDATE', ' LOCK IN SHARE MODE')}"


def trigger(dice: Dice, name: str, table: Table, others: list[Table]) -> str:
    timing, event = dice.one("BEFORE", "AFTER"), dice.one("INSERT", "UPDATE", "DELETE")
    row = {"INSERT": "NEW", "DELETE": "OLD"}.get(event, dice.one("NEW", "OLD"))

    def action() -> str:
        if timing == "BEFORE" and event != "DELETE" and (not others or dice.chance(60)):
            column = dice.choice(table.writable()[1:] or table.writable())
            changed = {"integer": f"NEW.{column.name} + 1", "text": f"CONCAT(NEW.{column.name}, '!')"}
            return f"SET NEW.{column.name} = {changed.get(column.type.family, column.type.good())}"
        if not others:
            return f"SET @seen = {row}.id"
        other = dice.choice(others)
        if dice.chance(40):
            return f"UPDATE {other.name} SET {assignments(dice, other)} WHERE id = {row}.id"
        columns = named_columns(dice, other)
        values = (f"{row}.id + 30" if column.name == "id" else column.type.good() for column in columns)
        return f"INSERT INTO {other.name} ({', '.join(column.name for column in columns)}) VALUES ({', '.join(values)})"

    body = f"BEGIN {action()}; {action()}; END" if dice.chance(25) else action()
    return f"CREATE TRIGGER {name} {timing} {event} ON {table.name} FOR EACH ROW {body}"
