"""Fits the gene tagger to the training sets of GNormPlus and NLM-Gene.

python tools/train_gene_tagger.py DATA [--check]

With --check it saves nothing, and scores each set with a model fitted to the other alone.

The tagger must work on other species, with poorer lists of names, and on corpora of any size. So
each abstract is learned both with NCBI's names and with a list cut down to what a model organism's
database gives; and both alone and among 15,000 unmarked abstracts.
"""

import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks import gene_gold
from medsift.annotation.genes.context import NEIGHBOURS
from medsift.annotation.genes.evidence import Evidence, gather_evidence
from medsift.annotation.genes.model import BUNDLED, GeneModel, Memory, Network, sense_keys
from medsift.annotation.genes.tagger import Census, GeneTagger, Reading
from medsift.jobs.catalogue import read_gene_names

FOLDS = 4
MIN_ABSTRACTS = 4  # For a neighbouring word to get a weight.
COMPLEX = 3  # One name marked with this many genes is a complex's.
NOT_FEATURES = ["use", "gene", "entry", "pinned", "database_id", "class_name"]


class Study(NamedTuple):
    """The marked abstracts and the unmarked ones, as one list of names sees them."""

    tagger: GeneTagger
    marked: Evidence
    unmarked: list[Evidence]
    places: pd.DataFrame  # Labels: kind ("gene", "family" or "neither") and human (1, 0 or NaN).
    options: pd.DataFrame  # Labels: document, kind and right (1, 0 or NaN).


def study_of(tagger, marked, unmarked, marks):
    def gather(shard):
        return gather_evidence(*shard, tagger.names, tagger.vocabulary)

    evidence = gather(marked)
    return Study(tagger, evidence, list(map(gather, unmarked)), *labels(evidence, tagger, marks))


def labels(evidence, tagger, marks):
    """A gene that is marked for another species says nothing of which human gene is right."""
    genes = tagger.names.genes["id"]
    human = set(genes)
    places = evidence.places[~evidence.places["echo"]]
    met = places.reset_index(names="place").merge(marks, on="document", suffixes=("", "_mark"))
    met = met[(met["start"] < met["end_mark"]) & (met["start_mark"] < met["end"])]
    several = (met["ids"].str.len() >= COMPLEX) & ~met["text_mark"].str.contains("[,/]| and ")
    met["kind"] = met["kind"].mask(several, "FamilyName")
    met["human"] = [float(bool(human.intersection(ids))) if ids else np.nan for ids in met["ids"]]
    met["whole"] = 2 * (met["end"] - met["start"]) > met["end_mark"] - met["start_mark"]
    named = met[met["kind"] == "Gene"]
    is_gene = places.index.isin(named["place"][named["whole"]])
    is_family = places.index.isin(met["place"][met["kind"] == "FamilyName"])
    places = places[["document", "use"]].assign(
        kind=np.select([is_gene, is_family], ["gene", "family"], "neither"),
        human=named.groupby("place")["human"].max(),
    )

    options = evidence.options.assign(id=genes.array.take(evidence.options["gene"]))
    options = options.join(places.groupby("use")["document"].first(), on="use")
    kinds = places.groupby(["use", "kind"]).size().sort_values(kind="stable").reset_index()
    options["kind"] = options["use"].map(kinds.groupby("use")["kind"].last())
    marked = named[["use", "ids"]].explode("ids")
    right = pd.MultiIndex.from_frame(options[["use", "id"]]).isin(
        list(marked.itertuples(False, None))
    )
    official = options["symbol"] + options["full_name"] > 0
    foreign = options["use"].isin(named["use"][named["whole"]])
    foreign &= ~options["use"].isin(named["use"][named["human"] == 1])
    gold = gene_gold.gold_pairs(marks, human)
    in_gold = pd.MultiIndex.from_frame(options[["document", "id"]]).isin(gold)
    right |= foreign & (official | in_gold)
    about_humans = options["document"].isin({document for document, _ in gold})
    known = (right | ~foreign) & (about_humans | official)
    return places, options[["document", "kind"]].assign(right=right.astype(float).where(known))


def remember(study, documents):
    """The `Memory` of these abstracts."""
    evidence = study.marked
    chosen = study.places["document"].isin(documents).to_numpy()
    places = study.places[chosen]
    words, number = np.unique(evidence.words.to_pylist(), return_inverse=True)
    columns = number[evidence.neighbours[chosen]] * len(NEIGHBOURS) + np.arange(len(NEIGHBOURS))
    seen = pd.DataFrame(columns, places["document"]).stack().droplevel(1).reset_index()
    seen = np.bincount(seen.drop_duplicates()[0], minlength=len(words) * len(NEIGHBOURS))
    rows = np.repeat(np.arange(len(places)), len(NEIGHBOURS))
    cells = ((seen >= MIN_ABSTRACTS)[columns.ravel()].astype(float), (rows, columns.ravel()))
    fitted = LogisticRegression(C=0.3, max_iter=300).fit(
        sparse.csr_matrix(cells, (len(places), len(seen))),
        places["kind"] == "gene",
        places.groupby("use")["use"].transform("size") ** -0.5,
    )
    weights = fitted.coef_.reshape(len(words), -1).round(3)
    used = weights.any(axis=1)
    neighbours = {"word": words[used]} | dict(zip(NEIGHBOURS, weights[used].T, strict=True))

    keys, senses = (it.to_pylist() for it in sense_keys(evidence, study.tagger.names))
    options = study.options.assign(key=keys, sense=senses).query("document in @documents")
    verdict = options["right"].map({1: "right", 0: "wrong"})
    return Memory(
        pa.table(neighbours),
        count(options["key"], options["kind"], options["document"], ["gene", "family", "neither"]),
        count(options["sense"], verdict, options["document"], ["right", "wrong"]),
    )


def count(keys, outcomes, documents, columns):
    counts = documents.groupby([keys, outcomes]).nunique().unstack(fill_value=0)
    return pa.table({"key": list(counts.index)} | {it: counts[it].to_numpy() for it in columns})


def forgetful(memory):
    """As on another species, whose names the training sets never use."""
    return Memory(memory.neighbours, memory.names[:0], memory.senses[:0])


def fit_network(features, right, units, penalty, seeds, epochs):
    """Several small networks, averaged into one."""
    known = right.notna().to_numpy()
    inputs = [name for name in features if name not in NOT_FEATURES]
    values = features[inputs].to_numpy(np.float32)[known]
    centre = values.mean(axis=0)
    hidden, output, bias = [], [], 0.0
    for seed in range(seeds):
        options = {"alpha": penalty, "batch_size": 256, "max_iter": epochs, "random_state": seed}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            net = MLPClassifier(units, learning_rate_init=0.003, **options)
            net.fit(values - centre, right[known].astype(int))
        hidden.append(np.vstack([net.coefs_[0], net.intercepts_[0] - centre @ net.coefs_[0]]))
        output.append(net.coefs_[1][:, 0] / seeds)
        bias += net.intercepts_[1][0] / seeds
    return Network(inputs, np.hstack(hidden), np.append(np.concatenate(output), bias))


def fit_linear(features, right):
    """Logistic regression, as a network of two units: max(x, 0) - max(-x, 0) is x."""
    known = right.notna()
    fitted = LogisticRegression(max_iter=500).fit(features[known].astype(float), right[known])
    weights = np.append(fitted.coef_, fitted.intercept_)
    return Network(list(features), np.column_stack([weights, -weights]), np.array([1.0, -1, 0]))


def fit_abstract(features, studies, documents, seeds):
    chosen = [study.options["document"].isin(documents) for study in studies]
    rows = pd.concat([it[mask] for it, mask in zip(features, chosen, strict=True)])
    right = pd.concat([it.options["right"][mask] for it, mask in zip(studies, chosen, strict=True)])
    return fit_network(rows, right, units=24, penalty=0.04, seeds=seeds, epochs=20)


def census_of(study, readings):
    census = Census(study.tagger)
    for reading in readings:
        census.add(reading)
    return census


def read_with(study, model, evidence):
    study.tagger.model = model
    return study.tagger.score(evidence)


def train(studies, sets):
    """Each stage learns from what the stage before says of abstracts that it has not seen."""
    full, documents = studies[0], [document for ids in sets for document in ids]
    folds = [sorted(documents)[fold::FOLDS] for fold in range(FOLDS)]
    rests = [sorted(set(documents) - set(fold)) for fold in folds]
    memories = [(it, forgetful(it)) for it in (remember(full, rest) for rest in rests)]
    features = [
        pd.concat(
            pair[at].features(study.marked, study.tagger.names)[
                study.options["document"].isin(fold)
            ]
            for pair, fold in zip(memories, folds, strict=True)
        ).reindex(study.options.index)
        for at, study in enumerate(studies)
    ]
    rows, right = [], []
    for fold, rest, pair in zip(folds, rests, memories, strict=True):
        abstract = fit_abstract(features, studies, rest, seeds=1)
        for study, memory in zip(studies, pair, strict=True):
            model = GeneModel(memory, abstract, abstract, abstract)
            options = read_with(study, model, study.marked).options
            held_out = study.options["document"].isin(fold).to_numpy()
            census = census_of(study, (read_with(study, model, it) for it in study.unmarked))
            census.usage.add(options[held_out])
            for alone in (True, False):
                rows.append(census.usage.features(options[held_out], alone))
                right.append(study.options["right"][held_out])
    corpus = fit_network(pd.concat(rows), pd.concat(right), 12, penalty=0.05, seeds=3, epochs=10)
    abstract = fit_abstract(features, studies, documents, seeds=4)
    model = GeneModel(remember(full, documents), abstract, corpus, corpus)

    return replace(model, species=fit_species(full, model, sets))


def fit_species(study, model, sets):
    """The sets differ in how much of them is about humans, which a corpus's own words show."""
    rows, human = [], []
    for documents in sets:
        reading = restricted(read_with(study, model, study.marked), study, documents)
        home = census_of(study, [reading]).home()
        chosen = study.places["document"].isin(documents)
        rows.append(home.signs(reading.places, reading.organisms).loc[study.places.index[chosen]])
        human.append(study.places["human"][chosen])
    return fit_linear(pd.concat(rows), pd.concat(human))


def restricted(reading, study, documents):
    places = reading.places[reading.places["document"].isin(documents)]
    organisms = reading.organisms[reading.organisms["row"].isin(places["row"])]
    return Reading(places, reading.options[study.options["document"].isin(documents)], organisms)


def poorer(names):
    """Symbols and synonyms, the full names of half the genes, and no taxon to find MeSH's by."""
    has_name = pc.ends_with(
        pc.cast(pc.bit_wise_and(pc.cast(names["gene"], "int64"), 1), "string"), "1"
    )
    kept = pc.or_(
        pc.not_equal(names["kind"], "name"),
        pc.and_(has_name, pc.equal(names["alias"], names["full_name"])),
    )
    return names.filter(kept).replace_schema_metadata({"taxon": "1"})


def load(data):
    sets = [gene_gold.read_marked(data / f"linking/{it}.pubtator.gz") for it in gene_gold.TRAINING]
    corpus = pa.concat_tables(texts for texts, _ in sets)
    marks = pd.concat(marks for _, marks in sets)
    # The unmarked abstracts include those of the test sets, which must stay unseen.
    tests = [data / "linking/bc2gn-test.pubtator.gz", data / "medline/NLMgene_Test.PubTator"]
    seen = pa.concat_tables([corpus, *(gene_gold.read_marked(path)[0] for path in tests)])["id"]
    others = gene_gold.read_corpus(data / "human/abstracts.tsv.gz")
    unmarked = list(gene_gold.shards_of(others.filter(pc.invert(pc.is_in(others["id"], seen)))))
    [marked] = gene_gold.shards_of(corpus)
    return read_gene_names(data / "human/Homo_sapiens.gene_info.gz"), marked, unmarked, marks, sets


def studies_of(names, marked, unmarked, marks):
    untrained = GeneModel(None, None, None, None)
    full, poor = (GeneTagger(it, model=untrained) for it in (names, poorer(names)))
    return [study_of(full, marked, unmarked, marks), study_of(poor, marked, unmarked[::2], marks)]


def tag_with(study, model, documents, alone):
    """The candidates in these marked abstracts, taken one by one or as a corpus."""
    reading = restricted(read_with(study, model, study.marked), study, documents)
    census = census_of(study, [reading])
    return study.tagger.decide(
        reading, census.usage.features(reading.options, alone), census.home()
    )


def main(data, check):
    names, marked, unmarked, marks, sets = load(data)
    studies = studies_of(names, marked, unmarked, marks)
    ids = [texts["id"].to_pylist() for texts, _ in sets]
    if not check:
        train(studies, ids).save(BUNDLED)
        return
    for left_out, name in enumerate(gene_gold.TRAINING):
        found = tag_with(
            studies[0], train(studies, [ids[1 - left_out]]), ids[left_out], alone=False
        )
        gold = gene_gold.gold_pairs(sets[left_out][1], set(names["gene"].to_pylist()))
        print(name, gene_gold.score_pairs(found, gold))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--check" in sys.argv)
