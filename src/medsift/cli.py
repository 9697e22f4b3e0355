"""The `medsift` command: the workflow without a checkout, and a study file to start from."""

import argparse
import os
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from medsift.core.errors import InputError
from medsift.io.study_file import check_study_file
from medsift.settings import commented_defaults

_PACKAGE = Path(__file__).parent
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]

STUDIES = {path.stem: path for path in sorted(PROJECT.glob("workflow/studies/*.yaml"))}
PROFILES = {name: PROJECT / "workflow/profiles" / name for name in ("slurm", "generic")}

_RUN_HELP = f"""Run the workflow. Every argument goes to Snakemake:

  medsift run --cores 2                                  the bundled example
  medsift run terms --cores 2 --configfile study.yaml    one stage of your study
  medsift run --profile slurm --configfile yeast         a shipped study, on a cluster

Targets, which go first: corpus, terms, features, genes, compounds, report, all
Shipped studies: {", ".join(STUDIES)}
Shipped profiles: {", ".join(PROFILES)}
For the other options, see `snakemake --help`."""

_STUDY_HEADER = """\
# A medsift study: medsift run --cores 2 --configfile {name}
# Name your abstracts under `corpus`. Every other setting is shown with its default.
# Relative paths start from the folder that you run in."""


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="medsift", description="Mine Medline abstracts.")
    parser.add_argument("--version", action="version", version=f"medsift {version('medsift')}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run",
        help="run the example or a study",
        description=_RUN_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    init = commands.add_parser("init", help="write a commented study file")
    init.add_argument(
        "file", nargs="?", type=Path, default="study.yaml", help="default: study.yaml"
    )
    known, rest = parser.parse_known_args(argv)
    try:
        if known.command == "run":
            run(rest)
        write_study(parser.parse_args(argv).file)
    except InputError as error:
        sys.exit(f"medsift: {error}")


def run(arguments: list[str]) -> NoReturn:
    # A process of its own: Snakemake starts cluster jobs as it was itself started.
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    os.execv(sys.executable, [*command, "--rerun-incomplete", *with_shipped_paths(arguments)])


def with_shipped_paths(arguments: list[str]) -> Iterator[str]:
    """Replace the names of shipped studies and profiles. A user's own file of that name wins."""
    option = ""
    for argument in arguments:
        prefix, value = "", argument
        if argument.startswith("-"):
            option, equals, value = argument.partition("=")
            prefix = option + equals
        if value and option in {"--configfile", "--configfiles"}:
            value = _study(value)
        elif value and option == "--profile" and not Path(value).is_dir():
            value = str(PROFILES.get(value.removeprefix("workflow/profiles/"), value))
        yield prefix + value


def _study(name: str) -> str:
    if Path(name).exists() and not Path(name).is_dir():
        check_study_file(Path(name))
        return name
    if shipped := STUDIES.get(name.removeprefix("workflow/studies/").removesuffix(".yaml")):
        print(f"medsift: using the shipped study {shipped}", file=sys.stderr)
        return str(shipped)
    fix = (
        f"Write one with `medsift init`, or name one of {', '.join(STUDIES)}. "
        "Targets go before --configfile"
    )
    raise InputError(name, "there is no such study file", fix)


def write_study(path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            print(_STUDY_HEADER.format(name=path), *commented_defaults(), sep="\n", file=file)
    except OSError as error:
        fix = "Give another name: `medsift init NAME.yaml`"
        raise InputError(path, str(error.strerror), fix) from None
    print(f"Wrote {path}. Edit it, then: medsift run --cores 2 --configfile {path}")
