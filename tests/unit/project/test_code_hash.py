import ast
import shutil

import pytest

from medsift.jobs.code_hash import PACKAGE, _needs, hash_code

FILES = {
    "medsift/job.py": 'from medsift.stage import work\nFOLDER = "pages"',
    "medsift/pages/deep/page.html": "",
    "medsift/part/__init__.py": "from medsift.hidden import name",
    "medsift/hidden.py": "",
    "medsift/stage.py": "from medsift.part import (\n    plain,\n    other as name,\n)",
    "medsift/part/plain.py": "def f():\n    import medsift.late",
    "medsift/part/other.py": "from medsift.stage import cycle\nMODEL = 'model.bin'",
    "medsift/late.py": "",
    "medsift/data/model.bin": "weights",
    "medsift/data/unused.bin": "weights",
    "medsift/plots.py": "from medsift.stage import work",
}
UNREACHED = {"medsift/data/unused.bin", "medsift/plots.py"}


def hash_of(folder, edited=None):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n# edit" * (name == edited))
    return hash_code("medsift.job", folder / "medsift")


@pytest.mark.parametrize("edited", FILES)
def test_just_the_files_that_a_job_reaches_count(tmp_path, edited):
    same = hash_of(tmp_path / "here") == hash_of(tmp_path / "moved", edited)
    assert same == (edited in UNREACHED)


def test_the_pattern_finds_every_import_that_python_does():
    for path in PACKAGE.rglob("*.py"):
        found = set(_needs(path, PACKAGE))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                module = PACKAGE.parent.joinpath(*node.module.split("."))
                files = [module.with_suffix(".py"), *(module / f"{a.name}.py" for a in node.names)]
                assert set(filter(lambda file: file.exists(), files)) <= found, path


def test_the_report_and_the_explorer_are_rebuilt_apart(tmp_path):
    copy = tmp_path / "medsift"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("data", "__pycache__"))
    edits = {"report/plots.py": "report", "report/static/app.js": "explorer"}

    def hashes(package):
        return {job: hash_code(f"medsift.jobs.{job}", package) for job in edits.values()}

    for name, job in edits.items():
        edited = shutil.copytree(copy, tmp_path / job / "medsift")
        with (edited / name).open("a") as file:
            file.write("\n")
        assert dict(hashes(edited).items() - hashes(copy).items()).keys() == {job}
