"""Linking on one core, in CPU time, beside pyahocorasick, OGER and Gilda on the same names."""

import os
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

import medsift
from benchmarks.inputs import nlm_files
from benchmarks.linking_gold import prepare
from medsift.annotation.concepts.linker import ConceptLinker
from medsift.io.readers.abstracts import read_abstracts
from medsift.io.readers.mesh import read_mesh
from medsift.ontology.thesaurus import BUNDLED_INDEX, Thesaurus

ABSTRACTS = 10_000
FOR_PEERS = {"pyahocorasick": 10_000, "OGER": 2_000, "Gilda": 200}


def cpu_seconds(function):
    def once():
        start = time.process_time()
        function()
        return time.process_time() - start

    return min(once() for _ in range(3))


def peer_rates(data, texts):
    supplementary = read_mesh(data / "mesh/mesh2024-supplementary.tsv.gz").to_pylist()
    terms = pd.read_csv(data / "mesh/mesh2024-all-terms.tsv.gz", sep="\t", keep_default_na=False)
    names = list(terms["DescriptorUI"] + "\t" + terms["TermName"])
    names += [
        f"{it['id']}\t{n}" for it in supplementary for n in (it["heading"], *it["entry_terms"])
    ]
    del supplementary
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "names.tsv"), Path(folder, "texts.txt")
        files[0].write_text("\n".join(names), encoding="utf-8")
        for peer, count in FOR_PEERS.items():
            files[1].write_text("\n".join(texts[:: len(texts) // count]), encoding="utf-8")
            script = Path(__file__).with_name("concept_peers.py")
            command = [os.environ["MEDSIFT_PEERS"], "-P", script, peer, *files]
            yield peer, count / float(subprocess.check_output(command, text=True).split()[-1])


def measure(data):
    records = [it for it in read_abstracts(nlm_files()[1]) if it.abstract][:ABSTRACTS]
    docs = pd.DataFrame([(it.title, it.abstract) for it in records], columns=["title", "abstract"])
    corpus = prepare(list(map(str, docs.index)), docs["title"].tolist(), docs["abstract"].tolist())
    linker = ConceptLinker()
    ours = {
        "from tokens": lambda: linker.annotate(replace(corpus.tokens), *corpus.definitions),
        "annotate": lambda: medsift.annotate(docs),
        "annotate, concepts only": lambda: medsift.annotate(docs, kinds="concept"),
    }
    rates = {name: len(docs) / cpu_seconds(call) for name, call in ours.items()}
    peers = dict(
        peer_rates(data, (docs["title"] + " " + docs["abstract"]).str.replace("\n", " ").tolist())
    )
    pairs = [("from tokens", "pyahocorasick")]
    pairs += [(work, peer) for work in list(ours)[1:] for peer in ("OGER", "Gilda")]
    return [
        {
            "work": work,
            "abstracts per second": round(rates[work]),
            "peer": peer,
            "peer per second": round(peers[peer]),
            "ratio": round(rates[work] / peers[peer], 1),
        }
        for work, peer in pairs
    ] + [{"work": "load MeSH", "seconds": cpu_seconds(lambda: Thesaurus.load(BUNDLED_INDEX))}]
