"""Fit the bundled weights that choose among an acronym's possible long forms.

PYTHONPATH=tests python tools/train_acronyms.py ab3p.jsonl.gz
"""

import argparse
import json
from pathlib import Path

from benchmarks.acronym_training import cross_validate, fit, read_gold, score
from medsift.annotation.acronyms.definitions import BUNDLED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="abstracts with their pairs, as gzipped JSON Lines")
    texts, gold = read_gold(parser.parse_args().gold)
    BUNDLED.write_text(json.dumps(fit(texts, gold), indent=2) + "\n", encoding="utf-8")
    print("Cross-validated:", score(cross_validate(texts, gold), gold))
