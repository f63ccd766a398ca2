#!/usr/bin/python3
"""Derive the tables in src/dialect/tables from real servers. Run it with no arguments; it takes about a minute.

collations.def   every collation of MySQL and MariaDB, and its order
orders.def       the tables of weights that each order has, one for each level
weights.def      those tables, read with WEIGHT_STRING and replaced by their ranks
conversions.def  the codes that the server and this machine's iconv convert differently
"""

import ctypes
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from real_server import Server

DIALECT = Path(__file__).resolve().parent.parent / "src" / "dialect"
UNICODE = ("utf8mb4", "utf8mb3", "ucs2", "utf16", "utf16le", "utf32")
HANGUL = range(0xAC00, 0xD7A4)

Weights = dict[int, tuple[int, ...]]


def spans(text: str) -> set[int]:
    pairs = (span.split("-") for span in text.split())
    return {code for pair in pairs for code in range(int(pair[0], 16), int(pair[-1], 16) + 1)}


# Latin, Greek, Cyrillic, punctuation, kana and Han; then Armenian, Hebrew, Arabic, Devanagari, Thai, Georgian,
# Hangul, symbols, full-width forms and emoji.
COMMON = spans("0-17F 300-30C 386-3CE 400-45F 2010-2027 20AC 3041-30FF 4E00-9FFF")
WIDE = COMMON | spans("180-6FF 900-97F E00-E7F 10D0-11FF 1E00-1EFF 2000-27BF 2B00-2B55 3000-3040 3400-4DBF AC00-D7A3 "
                      "FE00-FE0F FEFF-FF9F FFFD 1F170-1F1FF 1F300-1FAFF 20000-2A6DF")  # fmt: skip
# These join a neighbour in MariaDB's UCA 14, so they have no weight of their own.
CONTRACTING = spans("B7 306 387 653-655 E40-E44 E4D")
COVERAGE = {
    "general_ci": spans("0-D7FF E000-10FFFF"),
    "unicode_ci": WIDE,
    "unicode_520_ci": WIDE,
    "0900_ai_ci": WIDE,
    "uca1400_ai_ci": WIDE - CONTRACTING,
    "0900_as_ci": COMMON,
    "0900_as_cs": COMMON,
    "uca1400_as_ci": COMMON - CONTRACTING,
    "uca1400_as_cs": COMMON - CONTRACTING,
}
LEVELS = {"as_ci": 2, "as_cs": 3}


def query(connection: Any, sql: str, *arguments: object) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, arguments or None)
        return list(cursor.fetchall())


def for_each(connection: Any, expression: str, texts: Iterable[bytes]) -> list[Any]:
    """The value of an expression of `b` for each of `texts`."""
    listed = "[" + ",".join(f'"{text.hex()}"' for text in texts) + "]"
    source = "JSON_TABLE(%s, '$[*]' COLUMNS (h VARCHAR(16) PATH '$')) j"
    sql = "SELECT " + re.sub(r"\bb\b", "UNHEX(h)", expression) + f" FROM {source}"
    return [row[0] for row in query(connection, sql, listed)]


def code_bytes(code: int) -> bytes:
    return code.to_bytes(max(1, (code.bit_length() + 7) // 8), "big")


def legacy_codes(connection: Any, charset: str, most_bytes: int) -> list[int]:
    """Every well-formed character of a set that is not Unicode, but for gb18030's beyond U+FFFF."""
    high, digits = range(0x81, 0xFF), range(0x30, 0x3A)
    shapes = [[range(256)], [high, range(0x40, 0xFF)], [range(0x8F, 0x90), high, high],
              [range(0x81, 0x85), digits, high, digits]]  # fmt: skip
    texts = [bytes(parts) for shape in shapes[:most_bytes] for parts in product(*shape)]
    text = f"CONVERT(b USING {charset})"
    whole = for_each(connection, f"CHAR_LENGTH({text}) = 2 AND CAST({text} AS BINARY) = b", (t + b" " for t in texts))
    return [int.from_bytes(text, "big") for text, ok in zip(texts, whole, strict=True) if ok]


@dataclass
class Collation:
    id: int
    name: str
    charset: str
    most_bytes: int
    connection: Any
    servers: str = ""

    @property
    def rules(self) -> str:
        return self.name.removeprefix(self.charset + "_").replace("nopad_", "")

    def encode(self, code: int) -> bytes:
        return code.to_bytes(4, "big") if self.charset in UNICODE else code_bytes(code)

    def weight_sql(self, text: str, level: int) -> str:
        source = "utf32" if self.charset in UNICODE else self.charset
        clause = f" LEVEL {level + 1}" if "uca1400" in self.name else ""
        return (
            f"WEIGHT_STRING(CONVERT(CONVERT({text} USING {source}) USING {self.charset}) COLLATE {self.name}{clause})"
        )

    def split(self, key: bytes, level: int) -> tuple[int, ...]:
        if self.charset not in UNICODE:
            return tuple(key)
        units = tuple(int.from_bytes(key[i : i + 2], "big") for i in range(0, len(key), 2))
        if "0900" not in self.name:
            return units
        ends = [-1, *(i for i, unit in enumerate(units) if not unit), *[len(units)] * 3]
        return units[ends[level] + 1 : ends[level + 1]]

    def weights(self, codes: Iterable[int], level: int = 0) -> Weights:
        ordered = sorted(codes)
        keys = for_each(self.connection, self.weight_sql("b", level), map(self.encode, ordered))
        return {code: self.split(key, level) for code, key in zip(ordered, keys, strict=True) if key is not None}

    def has_contractions(self, weights: Weights) -> bool:
        letters = [
            code for code in weights if 0x41 <= code < 0x100 and (self.charset not in UNICODE or chr(code).isalpha())
        ]
        for start in range(0, len(letters), 16):
            text = [code for pair in product(letters[start : start + 16], letters) for code in pair]
            hexed = b"".join(map(self.encode, text)).hex()
            key = query(self.connection, "SELECT " + self.weight_sql(f"x'{hexed}'", 0))[0][0]
            if self.split(key, 0) != tuple(unit for code in text for unit in weights[code]):
                return True
        return False


def list_collations(old_mysql: Any, mysql: Any, mariadb: Any) -> list[Collation]:
    join = "JOIN information_schema.character_sets USING (character_set_name)"
    plain = f"SELECT id, collation_name, character_set_name, maxlen FROM information_schema.collations {join}"
    full = plain.replace("collation_name", "full_collation_name").replace(
        "collations", "collation_character_set_applicability"
    )
    in_old = {row[0] for row in query(old_mysql, plain)}
    in_mysql = {row[0]: Collation(*row, connection=mysql) for row in query(mysql, plain)}  # type: ignore[misc]
    in_mariadb = {row[0]: Collation(*row, connection=mariadb) for row in query(mariadb, full)}  # type: ignore[misc]
    merged = in_mariadb | in_mysql
    for number, collation in merged.items():
        if number not in in_mysql:
            collation.servers = "UCA1400" if "uca1400" in collation.name else "MARIADB"
        elif number not in in_old:
            collation.servers = "UCA0900" if "0900" in collation.name else "MYSQL8"
        else:
            shared = number in in_mariadb and in_mariadb[number].name == collation.name
            collation.servers = "ALL" if shared else "MYSQL"
    return [merged[number] for number in sorted(merged)]


def jamo(syllable: int) -> list[int]:
    index = syllable - HANGUL.start
    return [0x1100 + index // 588, 0x1161 + index % 588 // 28] + ([0x11A7 + index % 28] if index % 28 else [])


def ranked(weights: Weights) -> Weights:
    ranks = {unit: rank for rank, unit in enumerate(sorted({unit for units in weights.values() for unit in units}), 1)}
    return {code: tuple(ranks[unit] for unit in units) for code, units in weights.items()}


def runs_of(weights: Weights) -> list[tuple[int, int, int, int, tuple[int, ...]]]:
    """(first code, codes after it, last weight, step, weights before the last) for what `low` cannot hold."""
    runs: list[tuple[int, int, int, int, tuple[int, ...]]] = []
    for code, units in sorted(weights.items()):
        if code < 256 and len(units) == 1:
            continue
        lead, last = units[:-1], units[-1] if units else 0
        if runs:
            first, more, weight, step, before = runs[-1]
            step = step if more else last - weight
            if (code, before, last) == (first + more + 1, lead, weight + step * (more + 1)) and 0 <= step < 256:
                runs[-1] = (first, more + 1, weight, step, before)
                continue
        runs.append((code, 0, last, 0, lead))
    return runs


def c_array(items: Iterable[object]) -> str:
    return "{\n" + textwrap.fill(", ".join(map(str, items)), 118).replace(", ", ",") + "}"


def c_struct(*members: int) -> str:
    return "{" + re.sub(r"(,0)+$", "", ",".join(map(str, members))) + "}"


class WeightTables:
    """The text of weights.def. Collations that weigh alike share their tables."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.orders: dict[tuple[str, ...], str] = {}
        self.leads: dict[tuple[int, ...], int] = {(): 0}
        self.lead_pool = [0]

    def lead_offset(self, lead: tuple[int, ...]) -> int:
        if lead not in self.leads:
            self.leads[lead] = len(self.lead_pool)
            self.lead_pool += [*lead, 0]
        return self.leads[lead]

    def add_level(self, name: str, weights: Weights) -> str:
        by_jamo = all(code in weights and weights[code] == tuple(unit for part in jamo(code) for unit in weights[part])
                      for code in HANGUL)  # fmt: skip
        weights = ranked({code: units for code, units in weights.items() if not (by_jamo and code in HANGUL)})
        low = [units[0] if len(units := weights.get(code, ())) == 1 else 0 for code in range(256)]
        runs = [c_struct(*run[:4], self.lead_offset(run[4])) for run in runs_of(weights)]
        width = 1 if max(unit for units in weights.values() for unit in units) <= 256 else 2
        text = f".width = {width}, .by_jamo = {int(by_jamo)}, .low = {c_array(low)}"
        if runs:
            text += f",\n.run_count = {len(runs)}, .runs = (const struct weight_run[]){c_array(runs)}"
        return self.names.setdefault(text, name)

    def add(self, name: str, levels: list[Weights]) -> str:
        tables = tuple(self.add_level(name + (f"_level{i + 1}" if i else ""), level) for i, level in enumerate(levels))
        return self.orders.setdefault(tables, name)

    def text(self) -> str:
        lines = [f"static const uint16_t leads[] = {c_array(self.lead_pool)};"]
        return "\n".join(
            lines + [f"static const struct weights {name} = {{{text}}};" for text, name in self.names.items()]
        )


def derive_order(collation: Collation, tables: WeightTables) -> str:
    rules = collation.rules
    if rules in ("bin", "binary", "0900_bin"):
        return "bytes"
    if collation.charset in UNICODE and rules in COVERAGE:
        levels = range(LEVELS.get(rules[-5:], 1))
        return tables.add(rules, [collation.weights(COVERAGE[rules], level) for level in levels])
    if re.search("_(as_c.|ai_cs|as_cs_ks|w2)$", rules):
        return "unknown"
    if collation.charset in UNICODE:
        weights = collation.weights(set(range(256)) - (CONTRACTING if "uca1400" in rules else set()))
    else:
        weights = collation.weights(legacy_codes(collation.connection, collation.charset, collation.most_bytes))
        if "chinese" in rules:  # too large for a table, or not what WEIGHT_STRING says
            weights = {code: units for code, units in weights.items() if code < 256}
    if len(weights[0x20]) != 1 or collation.has_contractions(weights):
        return "unknown"
    return tables.add(rules if collation.charset in UNICODE else f"{collation.charset}_{rules}", [weights])


class Iconv:
    libc = ctypes.CDLL(None)
    libc.iconv_open.restype = ctypes.c_void_p

    def __init__(self, to: str, source: str) -> None:
        self.handle = ctypes.c_void_p(self.libc.iconv_open(to.encode(), source.encode()))

    def convert(self, text: bytes) -> int | None:
        """The result as one big-endian number."""
        out = ctypes.create_string_buffer(4)
        left, room = ctypes.c_size_t(len(text)), ctypes.c_size_t(4)
        arguments = (ctypes.c_char_p(text), left, ctypes.cast(out, ctypes.c_char_p), room)
        failed = self.libc.iconv(self.handle, *map(ctypes.byref, arguments))
        return None if failed or room.value == 4 else int.from_bytes(out.raw[: 4 - room.value], "big")


def differences(codes: list[int], server: list[bytes], local: list[int | None]) -> Iterator[str]:
    """Runs of (first code, codes after it, the server's result for the first or -1)."""
    runs: list[list[int]] = []
    for code, result, ours in zip(codes, server, local, strict=True):
        theirs = int.from_bytes(result, "big")
        theirs = -1 if theirs == ord("?") != code else theirs
        if theirs == (-1 if ours is None else ours):
            continue
        if (
            runs
            and code == runs[-1][0] + runs[-1][1] + 1
            and theirs == (-1 if runs[-1][2] < 0 else runs[-1][2] + runs[-1][1] + 1)
        ):
            runs[-1][1] += 1
        else:
            runs.append([code, 0, theirs])
    return (f"{{{first:#x},{more},{'NO_CODE' if result < 0 else hex(result)}}}" for first, more, result in runs)


def derive_conversions(mysql: Any) -> Iterator[str]:
    pattern = r'^CHARSET\((\w+), \w+, \d, (\d), .*"(.+)"\)'
    for charset, most_bytes, name in re.findall(pattern, (DIALECT / "charsets.def").read_text(), re.M):
        points = sorted(spans("0-D7FF E000-FFFF" + (" 20000-2A6DF" if charset == "gb18030" else "")))
        wide = [point.to_bytes(4, "big") for point in points]
        codes = legacy_codes(mysql, charset, int(most_bytes))
        texts = [code_bytes(code) for code in codes]
        for direction, numbers, inputs, source, to, iconv in (
            ("decode", codes, texts, charset, "utf32", Iconv("UTF-32BE", name)),
            ("encode", points, wide, "utf32", charset, Iconv(name, "UTF-32BE")),
        ):
            server = for_each(mysql, f"CAST(CONVERT(CONVERT(b USING {source}) USING {to}) AS BINARY)", inputs)
            if runs := list(differences(numbers, server, [iconv.convert(text) for text in inputs])):
                yield f"OVERRIDES({charset}, {direction}, {c_array(runs)})"


def write(name: str, text: str) -> None:
    (DIALECT / "tables" / name).write_text(f"/* Made by tools/charset_tables.py from real servers. */\n{text}\n")


def derive(old_mysql: Any, mysql: Any, mariadb: Any) -> None:
    collations = list_collations(old_mysql, mysql, mariadb)
    tables = WeightTables()
    orders: dict[tuple[str, str], str] = {}
    rows = {}
    # The Unicode sets share their rules, so each is read from the one with every character.
    for collation in sorted(collations, key=lambda c: c.charset != "utf8mb4"):
        key = ("" if collation.charset in UNICODE else collation.charset, collation.rules)
        if key not in orders:
            orders[key] = derive_order(collation, tables)
        pads = not re.search("nopad|0900|^binary$", collation.name)
        rows[collation.id] = (f'COLLATION({collation.id}, {collation.charset}, "{collation.name}", {int(pads)}, '
                              f"{orders[key]}, {collation.servers})")  # fmt: skip
    write("collations.def", "\n".join(rows[number] for number in sorted(rows)))
    write("orders.def", "\n".join(f"ORDER({name}, {', '.join('&w_' + level for level in levels)})"
                                  for levels, name in tables.orders.items()))  # fmt: skip
    write("weights.def", tables.text().replace("struct weights ", "struct weights w_"))
    write("conversions.def", "\n".join(derive_conversions(mysql)))


if __name__ == "__main__":
    with ExitStack() as stack:
        derive(*(stack.enter_context(Server(v)).connect() for v in ("5.7.20", "8.4.2", "10.11.19-MariaDB")))
