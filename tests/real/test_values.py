"""Seeded random text is ordered and converted as a real server does it."""

import json
import random

import pytest
from charset_tables import CONTRACTING, COVERAGE, WIDE
from harness import build
from record import record
from same_binlog import compare

COLLATIONS = {
    "8.4.2": ["0900_ai_ci", "0900_as_ci", "0900_as_cs", "unicode_ci", "general_ci", "0900_bin", "swedish_ci"],
    "10.11.19-MariaDB": ["uca1400_ai_ci", "uca1400_as_cs", "unicode_520_nopad_ci", "bin"],
}
CHARSETS = "latin1 latin2 cp1251 koi8r greek keybcs2 swe7 gbk gb2312 big5 sjis cp932 ujis euckr utf16le utf32"


def literal(text):
    return f"_utf8mb4 x'{text.encode().hex()}'"


def similar_texts(rng, codes, count):
    """Short texts of characters that stand near each other, so that many tie or nearly do."""
    alphabets = [code for code in codes if code < 0x3400 or 0xFE00 <= code < 0x20000]
    for _ in range(count):
        start = rng.randrange(len(alphabets))
        pools = [alphabets[start : start + 30], alphabets[start : start + 2], b"aAsS \t", codes]
        yield "".join(chr(rng.choice(rng.choice(pools))) for _ in range(rng.randint(1, 3)))


def key_steps(table, attribute, texts):
    """INSERT IGNORE shows which keys are equal, and DELETE shows their order."""
    return [
        f"CREATE TABLE {table} (k VARCHAR(3) {attribute} PRIMARY KEY)",
        f"INSERT IGNORE INTO {table} VALUES " + ",".join(f"({literal(text)})" for text in texts),
        f"DELETE FROM {table}",
    ]


@pytest.mark.parametrize("version", COLLATIONS)
def test_text_is_ordered_and_converted_as_on_the_server(version, tmp_path):
    rng = random.Random(1)
    steps = ["SET sql_mode = ''"]
    for rules in COLLATIONS[version]:
        codes = range(256) if rules == "swedish_ci" else (WIDE - CONTRACTING) & COVERAGE.get(rules, WIDE)
        steps += key_steps(f"by_{rules}", f"COLLATE utf8mb4_{rules}", similar_texts(rng, sorted(codes), 2000))
    for charset in CHARSETS.split():
        attribute = f"COLLATE {charset}_bin" if charset in ("gbk", "gb2312", "big5") else f"CHARSET {charset}"
        steps += key_steps(f"in_{charset}", attribute, similar_texts(rng, sorted(WIDE), 1000))
    record({"steps": steps}, version, tmp_path / "real")
    built = build(tmp_path, json.dumps({"server": {"version": version}, "steps": steps}))
    assert compare(tmp_path / "real", built.out) > 0
