"""Sorts what follows `medsift run` into targets, study files, abstracts and Snakemake's options."""

import argparse
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from medsift.cli.project import PROFILES, RULE_FILES, STUDIES
from medsift.core.errors import InputError
from medsift.io.fetch.sources import is_remote
from medsift.io.study_file import check_study_file

# Options without a value. A file may follow one of these; after any other it is the option's value.
_FLAGS = {"-n", "--dry-run", "-F", "--forceall", "-k", "--keep-going", "-p", "--unlock"}
_SET_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor")


@dataclass(frozen=True)
class Request:
    targets: list[str]
    studies: list[str]
    corpus: list[str]
    config: list[str]  # The `key=value` words of --config.
    options: list[str]
    folder: Path
    verbose: bool

    def for_snakemake(self) -> list[str]:
        config = list(self.config)
        if self.corpus:
            config.append(f"corpus={json.dumps(self.corpus, ensure_ascii=False)}")
        return [
            *self.targets,
            *self.options,
            *(["--configfile", *self.studies] if self.studies else []),
            *(["--config", *config] if config else []),
        ]


def read_request(arguments: list[str]) -> Request:
    parser = argparse.ArgumentParser(prog="medsift run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--directory", "-d")
    parser.add_argument("--profile")
    parser.add_argument("--verbose", action="store_true")
    words, options = _words_and_options(arguments)
    known, options = parser.parse_known_args(options)

    targets = [word for word in words if _is_target(word)]
    studies = [word for word in words if not _is_target(word) and _is_study(word)]
    corpus = [word for word in words if word not in targets + studies]
    if known.profile:
        options += ["--profile", _profile(known.profile)]
    elif "SNAKEMAKE_PROFILE" not in os.environ and not any(
        option.startswith(_SET_CORES) for option in options
    ):
        options += ["--cores", "all"]
    if known.directory:
        options += ["--directory", known.directory]
    return Request(
        targets=targets,
        studies=[_study(name) for name in [*known.configfile, *studies]],
        corpus=[_source(name, absolute=bool(known.directory)) for name in corpus],
        config=known.config,
        options=options,
        folder=Path(known.directory or "."),
        verbose=known.verbose,
    )


def _words_and_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The arguments that stand alone, and the options with their values."""
    takes_one = {*_SET_CORES, "-d", "--directory", "--profile"}
    words: list[str] = []
    options: list[str] = []
    values_due = 0
    for argument in arguments:
        if argument.startswith("-"):
            is_whole = (
                argument in _FLAGS | {"--verbose"} or "=" in argument or argument[2:3].isdigit()
            )
            values_due = 0 if is_whole else 1 if argument in takes_one else len(arguments)
            options.append(argument)
        else:
            (options if values_due > 0 else words).append(argument)
            values_due -= 1
    return words, options


def _is_target(word: str) -> bool:
    return word in RULE_FILES or word.startswith("results/")


def _is_study(word: str) -> bool:
    is_yaml = word.lower().endswith((".yaml", ".yml"))
    return is_yaml or (word in STUDIES and not Path(word).exists())


def _profile(name: str) -> str:
    shipped = PROFILES.get(name.removeprefix("workflow/profiles/"))
    return str(shipped) if shipped and not Path(name).is_dir() else name


def _study(name: str) -> str:
    """A user's own file wins over a shipped study of that name."""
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


def _source(name: str, absolute: bool) -> str:
    """A path that was typed starts from where it was typed, whatever folder the run is in."""
    if is_remote(name):
        return name
    path = Path(name).expanduser()
    if not path.exists() and not set(name) & set("*?["):
        fix = "Check the name; `medsift run --help` lists the targets"
        raise InputError(name, "there is no such file or target", fix)
    return str(path.absolute()) if absolute else name
