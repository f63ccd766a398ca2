"""Each way to get mkbinlog, tried outside the checkout."""

import os
import re

import pytest
from harness import BUILD, ROOT, SCENARIOS, build, contents, output_of

EXAMPLE = SCENARIOS / "column-types.yaml"
CONSUMER = """#include <mkbinlog.h>
#include <stdio.h>
int main(void) { puts(mkb_version()); mkb_binlog_close(NULL); return 0; }
"""


def make(*args):
    output_of("make", "-C", ROOT, f"BUILD={os.path.relpath(BUILD, ROOT)}", *args)


def assert_builds_the_same(program, folder):
    output_of(program, "build", EXAMPLE, "-o", "theirs", "--verify", cwd=folder)
    assert contents(folder / "theirs") == contents(build(folder, EXAMPLE).out)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def test_the_installed_program(prefix, tmp_path):
    assert_builds_the_same(prefix / "bin/mkbinlog", tmp_path)
    output_of("zsh", "-n", prefix / "share/zsh/site-functions/_mkbinlog")
    assert "--verify" in output_of("fish", "-c", f"source {prefix}/share/fish/*/*; complete -C 'mkbinlog build --ve'")
    assert "--verify" in output_of("groff", "-man", "-Tascii", "-P-cbou", prefix / "share/man/man1/mkbinlog.1")


@pytest.mark.parametrize(("compiler", "linkage"), [("cc -x c", ""), ("c++ -x c++", ""), ("cc -x c", "--static")])
def test_a_program_links_through_pkg_config(prefix, tmp_path, compiler, linkage):
    environment = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = output_of("pkg-config", "--cflags", "--libs", *linkage.split(), "mkbinlog", env=environment)
    if linkage:
        flags = flags.replace("-lmkbinlog", "-l:libmkbinlog.a")
    else:
        environment["LD_LIBRARY_PATH"] = f"{prefix}/lib"
    output_of(*compiler.split(), "-Wall", "-Wextra", "-Werror", "-", *flags.split(), input=CONSUMER, cwd=tmp_path)
    assert f"mkbinlog {output_of(tmp_path / 'a.out', env=environment)}" == output_of(
        prefix / "bin/mkbinlog", "--version"
    )


def test_only_the_headers_names_are_exported(prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/mkbinlog").iterdir())
    declared = set(re.findall(r"^MKB_API[^(;]*\b(mkb_\w+)\(", headers, re.MULTILINE))
    assert set(output_of("nm", "-Dj", "--defined-only", prefix / "lib/libmkbinlog.so").split()) == declared
    archived = output_of("nm", "-gj", "--defined-only", prefix / "lib/libmkbinlog.a").split()
    assert [name for name in archived if not name.startswith("mkb_")] == []
    assert set(re.findall(r"mkbinlog/(\w+\.h)", (prefix / "include/mkbinlog.h").read_text())) == {
        path.name for path in (prefix / "include/mkbinlog").iterdir()
    }


def test_uninstall_leaves_no_file(tmp_path):
    make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/a b")
    assert (tmp_path / "opt/a b/bin/mkbinlog").exists()
    make("uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt/a b")
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


def test_the_debian_package(tmp_path):
    make("deb")
    (package,) = BUILD.glob("*.deb")
    output_of("apt-get", "install", "--simulate", package)
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_builds_the_same(tmp_path / "root/usr/bin/mkbinlog", tmp_path)


def test_the_static_program(tmp_path):
    make("static")
    assert "INTERP" not in output_of("readelf", "--program-headers", BUILD / "mkbinlog-static")
    assert_builds_the_same(BUILD / "mkbinlog-static", tmp_path)


def test_the_source_archive_builds_with_clang_and_gives_the_same_logs(tmp_path):
    make("dist")
    (archive,) = BUILD.glob("*.tar.gz")
    output_of("tar", "-xf", archive, "--strip-components=1", cwd=tmp_path)
    fresh = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    output_of("make", "CC=clang", "CFLAGS=-O1", "WERROR=1", cwd=tmp_path, env=fresh)
    assert_builds_the_same(tmp_path / "build/mkbinlog", tmp_path)
    golden = "tests/test_examples.py"
    output_of(
        "/usr/bin/python3", "-m", "pytest", golden, cwd=tmp_path, env=fresh | {"MKBINLOG_BUILD": f"{tmp_path}/build"}
    )
