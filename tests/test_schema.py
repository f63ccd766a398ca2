"""The JSON Schema says what the parser takes."""

import json
import re

import jsonschema
import pytest
import yaml
from harness import RECORDINGS, ROOT, SCENARIOS, build

SCHEMA = json.loads((ROOT / "docs" / "scenario.schema.json").read_text())
DEFINITIONS = SCHEMA["definitions"]
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
FAR = "0123456789"  # from every real name, so that the message lists them all


class Loader(yaml.CSafeLoader):
    """Leaves dates as text, as editors do."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.CSafeLoader.construct_scalar)
Loader.add_constructor("tag:yaml.org,2002:binary", yaml.CSafeLoader.construct_scalar)


def generate(value):
    return {"setup": ["CREATE TABLE t (id INT PRIMARY KEY)"], "steps": [{"generate": {"transactions": 1, **value}}]}


def offered(folder, scenario):
    message = build(folder, json.dumps(scenario), status=1).stderr
    return set(re.split(", | or ", message.strip().rpartition("; use ")[2]))


def test_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    ("part", "scenario"),
    [
        (SCHEMA, {FAR: 1}),
        (DEFINITIONS["step"], {"steps": [{FAR: 1}]}),
        (DEFINITIONS["pin"], {"steps": [{"sql": "BEGIN", "pin": {FAR: 1}}]}),
        (DEFINITIONS["generate"], generate({FAR: 1})),
        (DEFINITIONS["mix"], generate({"mix": [{FAR: 1}]})),
        (DEFINITIONS["statement"], generate({"each": [{FAR: 1}]})),
        (DEFINITIONS["values"], generate({"each": [{"insert": "t"}], "values": {"t.id": {FAR: 1}}})),
    ],
    ids=["top", "step", "pin", "generate", "mix", "statement", "values"],
)
def test_has_the_parsers_keys(part, scenario, tmp_path):
    assert set(part["properties"]) == offered(tmp_path, scenario)
    assert not VALIDATOR.is_valid(scenario)


@pytest.mark.parametrize(
    ("part", "scenario"),
    [
        (SCHEMA["properties"]["end"], {"steps": [], "end": FAR}),
        (DEFINITIONS["step"]["properties"]["restart"], {"steps": [{"restart": FAR}]}),
        (DEFINITIONS["statement"]["properties"]["pick"], generate({"each": [{"update": "t", "pick": FAR}]})),
    ],
    ids=["end", "restart", "pick"],
)
def test_has_the_parsers_choices(part, scenario, tmp_path):
    assert set(part["enum"]) == offered(tmp_path, scenario)


def test_has_each_setting_that_is_kept():
    table = (ROOT / "src" / "dialect" / "settings_table.c").read_text()
    options = re.findall(r'\{(?:OWN\(|")(\w+)[^{]*?\b(?:START|GLOBAL|ANYWHERE),', table)
    assert set(DEFINITIONS["server"]["properties"]) == {"version", "gtid_executed", *options}


def test_has_the_values_of_settings(tmp_path):
    for name, setting in DEFINITIONS["server"]["properties"].items():
        if "anyOf" in setting:
            version = "10.11" if name == "binlog_row_metadata" else "8.0"
            values = offered(tmp_path, {"server": {"version": version, name: FAR}, "steps": []})
            assert {value.strip("'") for value in values} == set(setting["anyOf"][0]["enum"])


def test_accepts_every_scenario_of_the_project():
    paths = [*SCENARIOS.rglob("*.yaml"), *RECORDINGS.glob("*/scenario.yaml")]
    assert paths
    for path in paths:
        assert VALIDATOR.is_valid(yaml.load(path.read_bytes(), Loader)), path
