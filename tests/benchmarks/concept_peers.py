"""Times pyahocorasick, OGER or Gilda on one core. Runs in the peers' own environment.

Its arguments are a peer, a table of ids and names, and a file with a text on each line.
It prints CPU seconds, without those taken to index the names.
"""

import sys
import time
from pathlib import Path


def pyahocorasick(names, folder):
    import ahocorasick

    automaton = ahocorasick.Automaton()
    for identifier, name in names:
        automaton.add_word(name.lower(), (len(name), identifier))
    automaton.make_automaton()

    def link(text):
        text = f" {text.lower()} "
        return [
            (end - size, end, identifier)
            for end, (size, identifier) in automaton.iter(text)
            if not (text[end - size].isalnum() or text[end + 1 : end + 2].isalnum())
        ]

    return link


def oger(names, folder):
    from oger.ctrl.parameters import ERParams
    from oger.er.entity_recognition import EntityRecognizer

    rows = (
        f"CUI-less\tMeSH\t{identifier}\t{name}\t{name}\tconcept\n" for identifier, name in names
    )
    (folder / "oger.tsv").write_text("".join(rows), encoding="utf-8")
    recogniser = EntityRecognizer(ERParams(path=str(folder / "oger.tsv"), cache=str(folder)))
    return lambda text: list(recogniser.recognize_entities(text))


def gilda(names, folder):
    from gilda import Grounder, Term
    from gilda.ner import annotate
    from gilda.process import normalize

    terms = [
        Term(normalize(name), name, "MESH", identifier, name, "name", "mesh")
        for identifier, name in names
        if normalize(name).strip()
    ]
    grounder = Grounder(terms)
    # Its disambiguation models would have to be downloaded.
    grounder.disambiguate = lambda raw, matches, context: matches
    return lambda text: annotate(text, grounder=grounder)


if __name__ == "__main__":
    peer, names, texts = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    rows = [line.split("\t") for line in names.read_text(encoding="utf-8").split("\n")]
    link = {"pyahocorasick": pyahocorasick, "OGER": oger, "Gilda": gilda}[peer](rows, names.parent)
    lines = texts.read_text(encoding="utf-8").split("\n")
    link(lines[0])
    start = time.process_time()
    found = sum(len(link(line)) for line in lines)
    assert found
    print(time.process_time() - start)
