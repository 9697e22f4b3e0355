"""Checks a study's YAML, since Snakemake neither says where it is wrong nor minds a repeat."""

from pathlib import Path

import yaml

from medsift.core.errors import InputError


def check_study_file(path: Path) -> None:
    if path.suffix == ".json" or not path.is_file():  # A pipe can be read only once.
        return
    try:
        root = yaml.compose(path.read_text(encoding="utf-8"), yaml.SafeLoader)
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise InputError(path, "is not UTF-8 text", "Save it as plain text, in UTF-8") from None
    except yaml.MarkedYAMLError as error:
        lines = {mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark}
        problem = f"is not valid YAML at line {min(lines)} ({error.problem})"
        fix = "Indent with spaces, close each bracket, and put 'quotes' around a value with * or :"
        raise InputError(path, problem, fix) from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError(path, "holds no setting", "Write lines such as `corpus: export.nbib`")
    _refuse_repeats(root, path)


def _refuse_repeats(section: yaml.MappingNode, path: Path) -> None:
    """YAML would keep the last of them, and drop the others in silence."""
    first_lines: dict[str, int] = {}
    for key, value in section.value:
        name, line = str(key.value), key.start_mark.line + 1
        if first_lines.setdefault(name, line) != line:
            problem = f"sets `{name}` twice, on lines {first_lines[name]} and {line}"
            raise InputError(path, problem, "Merge them into one")
        if isinstance(value, yaml.MappingNode):
            _refuse_repeats(value, path)
