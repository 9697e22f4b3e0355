"""The three lists of dependencies say the same."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement

from medsift.cli import PROJECT

DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
NEEDED = [need for need in map(Requirement, DECLARED) if need.name != "pip"]
PINS = dict(re.findall(r"(?m)^(\S+)==(\S+)", (PROJECT / "envs/requirements.txt").read_text()))


def test_the_pins_meet_every_requirement():
    assert [str(need) for need in NEEDED if PINS.get(need.name, "0") not in need.specifier] == []


def test_the_conda_environment_has_the_same_pins():
    environment = yaml.safe_load((PROJECT / "envs/medsift.yaml").read_text())
    expected = [f"{need.name}=={PINS[need.name]}" for need in NEEDED if need.name != "snakemake"]
    assert environment["dependencies"][-1]["pip"] == expected
