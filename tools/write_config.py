"""Prints config.yaml from the settings models: `make config.yaml`."""

from medsift.settings import commented_defaults

print("# Every setting, with its default. A study file overrides these: --configfile study.yaml")
print("# Generated from the models in src/medsift by `make config.yaml`.")
print(*commented_defaults(), sep="\n")
