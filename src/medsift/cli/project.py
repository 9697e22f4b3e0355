"""The workflow's own files, in a checkout or inside the installed package."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]

STUDIES = {path.stem: path for path in sorted(PROJECT.glob("workflow/studies/*.yaml"))}
PROFILES = {name: PROJECT / "workflow/profiles" / name for name in ("slurm", "generic")}
# The name of the file that each rule is in.
RULE_FILES = {
    rule: path.stem
    for path in [PROJECT / "Snakefile", *PROJECT.glob("workflow/rules/*.smk")]
    for rule in re.findall(r"^rule (\w+):", path.read_text(encoding="utf-8"), re.MULTILINE)
}
