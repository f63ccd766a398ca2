"""Column types, each with literals that suit it, literals that may not, and expressions."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from random_scenario.dice import Dice

WORDS = ("a", "A", "b", "ab", "Ab", "abc", "b ", "", "nail", "Bolt", "x y", "o'k", "10", "7", "é", "Ünï", "zz")
WIDE_WORDS = ("日本語", "😀", "Жук", "ß", "a\\b", "a\nb", "50%", " a")
CHARSETS = (
    "CHARACTER SET latin1",
    "CHARACTER SET utf8mb4",
    "CHARACTER SET utf8",
    "CHARACTER SET ascii",
    "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    "CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci",
    "CHARACTER SET latin1 COLLATE latin1_bin",
    "CHARACTER SET utf16",
    "CHARACTER SET cp1251",
    "CHARACTER SET sjis",
)
INTEGER_BITS = {"TINYINT": 8, "SMALLINT": 16, "MEDIUMINT": 24, "INT": 32, "BIGINT": 64}
SHAPES = {
    "POINT": ("POINT(1 2)", "POINT(-3.5 40.25)"),
    "LINESTRING": ("LINESTRING(0 0,1 1,2 5)",),
    "POLYGON": ("POLYGON((0 0,4 0,4 4,0 0))",),
    "MULTIPOINT": ("MULTIPOINT(1 1,2 2)",),
    "GEOMETRY": ("POINT(0 0)", "GEOMETRYCOLLECTION(POINT(1 1),LINESTRING(0 0,1 1))"),
}


@dataclass
class Type:
    sql: str
    family: str
    good: Callable[[], str]
    odd: tuple[str, ...] = ()  # out of range, too long, or of another type
    keyable: bool = True  # whole, in a key; such a type also takes a literal default


def quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n") + "'"


def integer(dice: Dice, name: str = "", unsigned: bool | None = None) -> Type:
    name = name or dice.choice(list(INTEGER_BITS))
    unsigned = dice.chance(30) if unsigned is None else unsigned
    low = 0 if unsigned else -(1 << INTEGER_BITS[name] - 1)
    high = low + (1 << INTEGER_BITS[name]) - 1

    def good() -> str:
        return str(dice.randint(0, 12) if dice.chance(80) else dice.one(low, high, dice.randint(low, high)))

    odd = (str(high + 1), str(low - 1), "2.5", "'3'", "'4x'", "''", "1e1", "TRUE", "0x10", "'1.5'", "-0.4")
    return Type(name + " UNSIGNED" * unsigned, "integer", good, odd)


def decimal(dice: Dice) -> Type:
    digits, scale = dice.one((10, 2), (5, 0), (4, 3), (18, 9), (30, 10), (65, 30), (8, 2), (12, 4))

    def good() -> str:
        whole = dice.randrange(10 ** dice.randint(0, digits - scale))
        return f"{dice.maybe(25, '-')}{whole}" + (f".{dice.randrange(10**scale):0{scale}}" if scale else "")

    odd = ("1e2", "0.123456789012345", "'1.50'", "'abc'", "9" * (digits - scale + 1), "'2.5kg'", "-0.00001")
    return Type(f"DECIMAL({digits},{scale})", "decimal", good, odd)


def real(dice: Dice) -> Type:
    def good() -> str:
        return dice.one("0", "1.5", "-2.25", "0.1", "3", "1e-3", f"{dice.uniform(-999, 999):.{dice.randint(1, 9)}f}")

    return Type(dice.one("FLOAT", "DOUBLE", "DOUBLE", "FLOAT(7,3)"), "real", good, ("1e39", "'1.5'", "'x'", "1e20"))


def bit(dice: Dice) -> Type:
    width = dice.one(1, 3, 8, 9, 17, 64)
    return Type(
        f"BIT({width})", "bit", lambda: dice.one("b'{:b}'", "{}").format(dice.getrandbits(width)), ("999", "'a'")
    )


def year(dice: Dice) -> Type:
    return Type(
        "YEAR", "year", lambda: str(dice.one(1901, 1999, 2024, 2155)), ("0", "'0'", "69", "70", "1900", "'2001'")
    )


def text(dice: Dice) -> Type:
    length = dice.one(3, 8, 20, 40, 64, 100, 255, 300)
    name = dice.one(f"VARCHAR({length})", f"VARCHAR({length})", f"CHAR({min(length, 64)})")
    if large := dice.chance(25):
        name, length = dice.one("TEXT", "TEXT", "TINYTEXT", "MEDIUMTEXT", "LONGTEXT"), 100

    def good() -> str:
        return quoted(dice.choice(WIDE_WORDS if dice.chance(4) else WORDS)[:length])

    odd = ("12", "1.50", f"REPEAT('x', {length})", f"REPEAT('ab', {length})", "x'41'", "NOW()", "REPEAT('é', 3000)",
           f"CONCAT('a', REPEAT(' ', {length}))", "1e3", "_latin1 x'e9'", "x'ff'")  # fmt: skip
    return Type(f"{name} {dice.maybe(35, *CHARSETS)}".strip(), "text", good, odd, not large and length <= 100)


def binary(dice: Dice) -> Type:
    name = dice.one("BINARY(4)", "VARBINARY(16)", "VARBINARY(100)", "BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB")

    def good() -> str:
        data = dice.randbytes(dice.randint(1, 3)).hex() + dice.maybe(20, "00")
        return dice.one(f"x'{data}'", f"0x{data}", "'ab'", "''")

    odd = ("UNHEX('00FF')", "REPEAT(x'00', 300)", "REPEAT('z', 9000)", "12", "'é'")
    return Type(name, "binary", good, odd, "BINARY" in name)


def members(dice: Dice) -> Type:
    names = dice.some(["new", "paid", "Sent", "x y", "é", "done", "a", "b", "c", "d"], 10)
    kind = dice.one("ENUM", "ENUM", "SET")

    def good() -> str:
        return quoted(",".join(dice.some(names, 1 if kind == "ENUM" else 3)))

    return Type(f"{kind}({','.join(map(quoted, names))})", "member", good, ("1", "0", "''", "'nope'", "'NEW'", "9999"))


def temporal(dice: Dice) -> Type:
    name = dice.one("DATE", "TIME", "DATETIME", "DATETIME", "TIMESTAMP", "TIMESTAMP")
    digits = 0 if name == "DATE" else dice.one(0, 0, 0, 1, 3, 4, 6)

    def good() -> str:
        day = dice.one("2024-02-29", "2024-01-01", "1999-12-31", "2037-06-15", f"2023-{dice.randint(1, 12):02}-10")
        time = dice.one("00:00:00", "23:59:59", "12:34:56") + dice.maybe(30, ".5", ".123456", ".999999", ".001")
        return quoted({"DATE": day, "TIME": dice.maybe(25, "-", "1", "-7") + time}.get(name, f"{day} {time}"))

    odd: tuple[str, ...] = ("'838:59:59'", "'839:00:00'", "123456", "'1 02:03:04'", "'12:61:00'", "'10:30'", "NOW()")
    if name != "TIME":
        odd = (
            "NOW()",
            "NOW(6)",
            "CURRENT_TIMESTAMP",
            "'0000-00-00'",
            "'2023-02-30'",
            "'2024-00-10'",
            "20240131",
            "'1000-01-01'",
            "'9999-12-31 23:59:59'",
            "'2024-03-04T05:06:07'",
            "'soon'",
            "'1970-01-01 00:00:01'",
        )
    return Type(name + (f"({digits})" if digits else ""), name.lower(), good, odd)


def document(dice: Dice, depth: int = 0) -> object:
    if depth < 2 and dice.chance(45 if depth else 85):
        if dice.chance(70):
            return {key: document(dice, depth + 1) for key in dice.some(["a", "b", "tags", "id", "é"], 4)}
        return [document(dice, depth + 1) for _ in range(dice.randint(0, 3))]
    return dice.one(None, True, False, 0, -7, 40000, 1 << 31, 1 << 63, 1.5, -0.25, "", "text", "a longer piece of text")


def json_type(dice: Dice) -> Type:
    odd = ("'{broken'", "''", "JSON_OBJECT('a', 1, 'b', JSON_ARRAY(1.50, 'x', NULL, TRUE))", "JSON_ARRAY()",
           "JSON_OBJECT('a', NOW())", "JSON_ARRAY(REPEAT('x', 70000))", "JSON_OBJECT('b', 1e2, 'a', 'é')")  # fmt: skip
    return Type("JSON", "json", lambda: quoted(json.dumps(document(dice), ensure_ascii=False)), odd, False)


def geometry(dice: Dice) -> Type:
    name = dice.choice(list(SHAPES))
    odd = ("ST_GeomFromText('POINT(1 2)', 4326)", "POINT(1, 2)", "'x'")
    return Type(name, "other", lambda: f"ST_GeomFromText('{dice.choice(SHAPES[name])}')", odd, False)


def own_type(dice: Dice) -> Type:
    """One that few servers have."""
    if dice.mysql(9):
        odd = ("STRING_TO_VECTOR('[1,2,3,4]')",)
        return Type("VECTOR(3)", "other", lambda: f"STRING_TO_VECTOR('[{dice.randint(-9, 9)}, 0.1]')", odd, False)
    if dice.mariadb and dice.chance(50):
        return Type(
            "UUID", "address", lambda: f"'123e4567-e89b-{dice.one(1, 4)}2d3-a456-42661417400{dice.randint(0, 9)}'"
        )
    if dice.mariadb:
        return Type("INET6", "address", lambda: dice.one("'::1'", "'2001:db8::ff00'", "'::ffff:192.0.2.1'", "'::'"))
    return Type("BOOL", "integer", lambda: dice.one("TRUE", "FALSE"))


MAKERS: dict[Callable[[Dice], Type], int] = {
    integer: 22, text: 24, temporal: 16, decimal: 8, real: 4, binary: 6, members: 6, json_type: 7,
    bit: 2, year: 2, geometry: 2, own_type: 2,
}  # fmt: skip


def any_type(dice: Dice) -> Type:
    return dice.choices(list(MAKERS), list(MAKERS.values()))[0](dice)
