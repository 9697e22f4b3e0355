"""Placing the newest descriptors in the rest of MeSH, from their headings."""

from benchmarks.inputs import nlm_files
from benchmarks.placement_protocol import newest_first, score, tagged
from medsift.terminology.placement.patterns import corpus_evidence
from medsift.terminology.placement.placer import Placer


def measure(data):
    removed, mesh = newest_first()
    placer, headings = Placer(mesh), removed["heading"].combine_chunks()
    kinds, contexts = corpus_evidence(headings, tagged(nlm_files()[-1:]))
    used = [bool(context) for context in contexts.to_pylist()]
    some, their_contexts = headings.filter(used), contexts.filter(used)
    runs = {
        "all, from headings": (placer.place(headings), removed),
        "those in the abstracts, from headings": (placer.place(some), removed.filter(used)),
        "those, with the abstracts": (
            placer.place(some, kinds, their_contexts),
            removed.filter(used),
        ),
    }
    return [{"descriptors": name, "n": len(run[1]), **score(*run)} for name, run in runs.items()]
