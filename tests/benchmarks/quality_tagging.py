"""The bundled tagger's accuracy on the test parts of GENIA and CRAFT."""

from benchmarks.treebanks import accuracy, as_tokens, read_craft, read_genia
from medsift.text.tagger import tag


def measure(data):
    corpora = {
        "GENIA": as_tokens(read_genia(data / "pos/GENIAtest.pos.gz")),
        "CRAFT": as_tokens(read_craft(data / "pos/craft-test.conllu.gz")),
    }
    return [
        {"corpus": name, "tokens": len(gold), "accuracy": accuracy(gold, tag(gold).tag)}
        for name, gold in corpora.items()
    ]
