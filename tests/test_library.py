"""The library as a stranger meets it: the headers, and the manual's programs on the shared library."""

import os
import re
import sys

import pytest
from harness import BUILD, ROOT, SANITIZED, output_of

MANUAL = (ROOT / "docs/library.md").read_text()
HEADERS = sorted((ROOT / "include/mkbinlog").iterdir())
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/include"]


def programs(language):
    """Each with the output that the manual shows after it."""
    found = re.findall(rf"```{language}\n(.*?)```\n\n```text\n(.*?)```", MANUAL, re.DOTALL)
    assert len(found) == MANUAL.count(f"```{language}\n") > 0
    return [pytest.param(*pair, id=str(number)) for number, pair in enumerate(found, 1)]


def run(*command, **options):
    return output_of(*command, env=os.environ | {"LD_LIBRARY_PATH": str(BUILD)}, **options)


@pytest.mark.parametrize(("source", "output"), programs("c"))
def test_c_program(source, output, tmp_path):
    flags = ["-std=c99", *STRICT, *(["-fsanitize=address,undefined"] if SANITIZED else [])]
    run("cc", *flags, "-x", "c", "-", f"-L{BUILD}", "-lmkbinlog", input=source, cwd=tmp_path)
    assert run("./a.out", cwd=tmp_path) == output


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized library")
@pytest.mark.parametrize(("source", "output"), programs("python"))
def test_python_program(source, output):
    assert run(sys.executable, "-c", source) == output


@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++11"])
def test_each_header_compiles_alone(compiler):
    run(*compiler.split(), *STRICT, "-fsyntax-only", ROOT / "include/mkbinlog.h", *HEADERS)


def test_the_manual_names_each_header():
    assert [header.name for header in HEADERS if f"mkbinlog/{header.name})" not in MANUAL] == []
