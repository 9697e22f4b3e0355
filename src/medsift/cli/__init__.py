"""The `medsift` command: the workflow without a checkout, and a study file to start from."""

import argparse
import sys
from pathlib import Path

from medsift.cli.arguments import read_request
from medsift.cli.project import PROFILES, PROJECT, STUDIES
from medsift.cli.running import run
from medsift.core.errors import InputError

__all__ = ["PROFILES", "PROJECT", "STUDIES", "main"]

_RUN_HELP = f"""Run the workflow, on all cores unless you give --cores or --profile.

  medsift run                          the bundled example
  medsift run export.ris more.csv      your abstracts, with no study file
  medsift run study.yaml               a study
  medsift run terms study.yaml         one stage of it
  medsift run yeast --profile slurm    a shipped study, on a cluster

Targets: corpus, acronyms, terms, annotations, mentions, features, genes, rankings, curation,
         compounds, pubtator, bioc, report, all
Shipped studies: {", ".join(STUDIES)}
Shipped profiles: {", ".join(PROFILES)}

--verbose shows Snakemake's whole log. Other options go to Snakemake: see `snakemake --help`."""

_REFRESH_HELP = "Repeat a study's PubMed searches, then run it. The arguments are those of `run`."

_STUDY_HEADER = """\
# A medsift study: medsift run {name}
# Name your abstracts under `corpus`. Every other setting is shown with its default.
# Relative paths start from the folder that you run in."""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # Slow, and only this option needs it.

        print(f"medsift {version('medsift')}")
        parser.exit()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="medsift", description="Mine Medline abstracts.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, description in [
        ("run", "run the example, some exports or a study", _RUN_HELP),
        ("refresh", "repeat a study's PubMed searches, then run it", _REFRESH_HELP),
    ]:
        commands.add_parser(
            name,
            help=summary,
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
    init = commands.add_parser("init", help="write a commented study file")
    init.add_argument(
        "file", nargs="?", type=Path, default="study.yaml", help="default: study.yaml"
    )
    known, rest = parser.parse_known_args(argv)
    try:
        if known.command == "init":
            return write_study(parser.parse_args(argv).file)
        request = read_request(rest)
        if known.command == "refresh":
            from medsift.cli.refreshing import refresh_searches

            request = refresh_searches(request)
        sys.exit(run(request))
    except InputError as error:
        sys.exit(f"medsift: {error}")


def write_study(path: Path) -> None:
    from medsift.settings import commented_defaults  # `run` starts sooner without it.

    try:
        with path.open("x", encoding="utf-8") as file:
            print(_STUDY_HEADER.format(name=path), *commented_defaults(), sep="\n", file=file)
    except OSError as error:
        fix = "Give another name: `medsift init NAME.yaml`"
        raise InputError(path, str(error.strerror), fix) from None
    print(f"Wrote {path}. Edit it, then: medsift run {path}")
