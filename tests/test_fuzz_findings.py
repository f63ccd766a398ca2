"""Each input with which a fuzzer once found a fault goes through its target of tests/fuzz again."""

import subprocess

import pytest
from harness import BUILD, ROOT

FINDINGS = ROOT / "tests" / "fuzz" / "findings"


@pytest.mark.parametrize("target", sorted(folder.name for folder in FINDINGS.iterdir()))
def test_findings_stay_fixed(target):
    inputs = sorted((FINDINGS / target).iterdir())
    result = subprocess.run([BUILD / "replay" / target, *inputs], capture_output=True, timeout=300)
    assert result.returncode == 0, result.stderr.decode(errors="replace")[-4000:]
