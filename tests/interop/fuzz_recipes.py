"""Each recipe of docs/fuzzing.md runs as written, against an installed mkbinlog. `make fuzz-recipes` runs this."""

import os
import re
import shutil
import subprocess

import pytest
from harness import BUILD, ROOT

RECIPES = dict(re.findall(r"^### ([^\n]+)\n.*?```bash\n(.*?)```", (ROOT / "docs/fuzzing.md").read_text(), re.M | re.S))
# What each fuzzer prints once it has run mutants. The consumers are real, so it may also find a fault in one.
PROGRESS = {
    "C with libFuzzer": r"NEW .* Custom.*Done \d+ runs",
    "C with AFL++": r"Custom mutator .* installed successfully.*Time limit was reached",
    "Go": r"gathering baseline coverage: 200/200 completed|FAIL: FuzzBinlog .*Failing input written",
    "Rust": r"INITED.* Custom-",
}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    make = ["make", "-o", "all", "-o", "library", "install", f"BUILD={BUILD}", f"PREFIX={prefix}"]
    subprocess.run(make, cwd=ROOT, check=True, capture_output=True)
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("SAN_OPTIONS")}
    return inherited | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LIBRARY_PATH": f"{prefix}/lib",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "CARGO_TARGET_DIR": f"{BUILD}/interop/fuzz-rust",
        "MAKEFLAGS": "",
        # AFL++ would otherwise ask for changes to the machine's settings.
        **dict.fromkeys(["AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"], "1"),
    }


@pytest.mark.parametrize("name", RECIPES)
def test_recipe(name, environment, tmp_path):
    folder = shutil.copytree(ROOT / "docs" / "fuzzing", tmp_path / "fuzzing")
    result = subprocess.run(
        ["bash", "-ec", RECIPES[name]], cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = result.stdout.decode(errors="replace")
    assert re.search(PROGRESS[name], output, re.S), output[-4000:]
    assert result.returncode == 0 or re.search("Failing input written|Test unit written", output), output[-4000:]
