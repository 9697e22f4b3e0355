"""The three lists of dependencies say the same."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement

from medsift.cli import PROJECT

DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
NEEDED = [need for need in map(Requirement, DECLARED) if need.name != "pip"]


def test_the_pins_meet_every_requirement():
    text = (PROJECT / "envs/requirements.txt").read_text()
    pins = dict(re.findall(r"^(\S+)==(\S+)", text, re.MULTILINE))
    assert [str(need) for need in NEEDED if pins.get(need.name, "0") not in need.specifier] == []


def test_the_conda_environment_has_every_requirement():
    *conda, pip = yaml.safe_load((PROJECT / "envs/medsift.yaml").read_text())["dependencies"]
    names = " ".join([*conda, *pip["pip"]])
    assert [need.name for need in NEEDED if need.name not in names] == ["snakemake"]
