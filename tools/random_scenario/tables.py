"""Table definitions, and what the statements need to know of them."""

from dataclasses import dataclass, field

from random_scenario.columns import CHARSETS, Type, any_type, integer
from random_scenario.dice import Dice


@dataclass
class Column:
    name: str
    type: Type
    attributes: str = ""

    def has(self, words: str) -> bool:
        return words in self.attributes

    def __str__(self) -> str:
        return f"{self.name} {self.type.sql}{self.attributes}"


@dataclass
class Table:
    name: str
    columns: list[Column]
    key: list[str] = field(default_factory=list)  # the primary key
    plain: bool = True  # InnoDB with no partitions, so a foreign key may refer to it
    last_id: int = 0

    def writable(self) -> list[Column]:
        return [column for column in self.columns if not column.has(" AS (")]

    def of(self, *families: str) -> list[Column]:
        return [column for column in self.columns if column.type.family in families]


def new_column(dice: Dice, name: str, earlier: list[Column]) -> Column:
    sources = [c for c in earlier if c.type.family in ("integer", "text") and not c.has("AUTO_INCREMENT")]
    if sources and dice.chance(6):
        source = dice.choice(sources)
        kind = Type("VARCHAR(100)", "text", source.type.good)
        expression = dice.one(f"CONCAT({source.name}, '-x')", f"LEFT({source.name}, 2)")
        if source.type.family == "integer":
            kind, expression = integer(dice, "BIGINT", False), f"{source.name} {dice.one('* 2', '+ 1', '% 3')}"
        return Column(
            name, kind, f" {dice.maybe(50, 'GENERATED ALWAYS ')}AS ({expression}) {dice.one('STORED', 'VIRTUAL')}"
        )
    kind = any_type(dice)
    attributes = dice.maybe(35, " NOT NULL", " NOT NULL", " NULL")
    if kind.family in ("datetime", "timestamp") and dice.chance(50):
        now = "CURRENT_TIMESTAMP" + kind.sql.lstrip("DATEIMSP")
        attributes += dice.one(f" DEFAULT {now}", f" DEFAULT {now} ON UPDATE {now}")
    elif kind.keyable and dice.chance(35):
        attributes += f" DEFAULT {kind.good()}"
    elif kind.family == "timestamp" and dice.chance(80):
        attributes = " NULL"
    if (dice.mariadb or dice.mysql(8)) and dice.chance(3):
        attributes += " INVISIBLE"
    return Column(name, kind, attributes + dice.maybe(4, " COMMENT 'a note'"))


def key_parts(dice: Dice, table: Table) -> str:
    def part(column: Column) -> str:
        prefix = column.type.family in ("text", "binary") and (not column.type.keyable or dice.chance(15))
        return column.name + "(2)" * prefix + dice.maybe(5, " DESC")

    usable = [column for column in table.columns if column.type.family not in ("json", "other")]
    return ", ".join(map(part, dice.some(usable or table.columns, dice.one(1, 1, 2))))


def foreign_key(dice: Dice, column: Column, parent: Table) -> str:
    actions = ("CASCADE", "CASCADE", "SET NULL", "RESTRICT", "NO ACTION")
    clauses = "".join(f" ON {event} {dice.choice(actions)}" for event in ("DELETE", "UPDATE") if dice.chance(70))
    return f"FOREIGN KEY ({column.name}) REFERENCES {parent.name} (id){clauses}"


def partitioning(dice: Dice) -> str:
    last = dice.one("MAXVALUE", "(100)")
    ranges = (
        f"PARTITION p0 VALUES LESS THAN (3), PARTITION p1 VALUES LESS THAN (7), PARTITION p2 VALUES LESS THAN {last}"
    )
    return dice.one(f" PARTITION BY RANGE (id) ({ranges})", f" PARTITION BY HASH (id) PARTITIONS {dice.randint(2, 4)}")


def new_table(dice: Dice, name: str, others: list[Table]) -> tuple[Table, str]:
    """A table and its CREATE TABLE. Its first column is the integer `id`."""
    shape = dice.choices(["id", "auto", "pair", "other", "unique", "none"], [35, 35, 8, 6, 6, 10])[0]
    id_type = integer(dice, dice.one("INT", "INT", "BIGINT", "SMALLINT"), dice.chance(20))
    attributes = {"auto": " NOT NULL AUTO_INCREMENT", "unique": " NOT NULL UNIQUE"}.get(shape, "")
    table = Table(name, [Column("id", id_type, attributes)])
    for index in range(dice.randint(1, dice.one(3, 5, 10))):
        table.columns.append(new_column(dice, f"c{index}", table.columns))
    keyable = [c.name for c in table.writable()[1:] if c.type.keyable and c.attributes[:5] != " NULL"][:1]
    table.key = {"pair": [*keyable, "id"], "other": keyable, "unique": [], "none": []}.get(shape, ["id"])
    keys = [f"PRIMARY KEY ({', '.join(table.key)})"] if table.key else []
    options = dice.maybe(25, " ENGINE=InnoDB")
    parents = [other for other in [*others, table] if other.plain and other.key == ["id"]]
    if dice.chance(10):
        options, table.plain = " ENGINE=MyISAM", False
    elif parents and dice.chance(45 if parents[0] is not table else 8):
        parent = dice.choice(parents[:-1] or parents)
        table.columns.append(
            Column("ref", Type(parent.columns[0].type.sql, "integer", lambda: str(dice.randint(1, 5))))
        )
        keys.append(foreign_key(dice, table.columns[-1], parent))
    elif "id" in table.key and dice.chance(20):
        options, table.plain = partitioning(dice), False
    for _ in range(dice.one(0, 0, 1, 1, 2)):
        keys.append(f"{dice.maybe(0 if 'PARTITION' in options else 45, 'UNIQUE ')}KEY ({key_parts(dice, table)})")
    if table.of("integer")[1:] and dice.chance(10):
        keys.append(f"CHECK ({table.of('integer')[1].name} <> 7)")
    options = dice.maybe(25, *(f" DEFAULT {charset}" for charset in CHARSETS[:6])) + options
    if shape == "auto":
        options = dice.maybe(15, " AUTO_INCREMENT=5") + options
    return table, f"CREATE TABLE {name} ({', '.join([*map(str, table.columns), *keys])}){options}"
