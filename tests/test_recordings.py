"""Each recorded scenario builds what the real server wrote."""

import pytest
from harness import build, recorded_logs
from same_binlog import compare


@pytest.mark.parametrize("recording", recorded_logs(), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_matches_the_real_server(recording, tmp_path):
    (scenario,) = recording.parent.glob("scenario.*")
    built = build(tmp_path, scenario, "--set", f"version={recording.name}", "--verify")
    assert compare(recording, built.out) > 0
