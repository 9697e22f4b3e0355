"""Trains the concept linker: the names that MeSH lacks, and which candidates to trust.

    PYTHONPATH=tests python tools/train_concept_linker.py DATA

Chemicals and diseases are learned from BC5CDR's train and dev files; NCBI Disease's train file
adds names. No annotated corpus covers the other types, or plant text, so concept_labels.tsv has
model-labelled verdicts on common names, and concept_names.tsv has model-written names. Those
verdicts label the names' occurrences in plant abstracts and in NLM's files (`MEDSIFT_NLM`).
"""

import argparse
import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from benchmarks.linking_gold import Corpus, development_corpora, read_gold
from medsift.annotation.concepts.acronyms import alike
from medsift.annotation.concepts.candidates import Vocabulary, find_candidates
from medsift.annotation.concepts.features import features_of, spellings
from medsift.annotation.concepts.linker import BUNDLED_MODEL, SCALE, LinkModel
from medsift.annotation.concepts.text import Text
from medsift.core.arrays import find, matches
from medsift.core.bundled import BUNDLED_MESH
from medsift.ontology.thesaurus import Thesaurus, bundled_mesh
from medsift.ontology.types import mesh_types
from medsift.text.atoms import WORDS, uninverted

LABELS = Path(__file__).with_name("concept_labels.tsv")
NAMES = Path(__file__).with_name("concept_names.tsv")
FOLDS = 5
PER_NAME = 8  # Occurrences that stand for a model-labelled name.
NAME_SCALE = 3  # A name's own weights are penalised less than the others.
PENALTY = 2.0
MIN_WEIGHT = 8
RECALL_WEIGHT = 5.0  # For marked diseases, since annotators skip some true mentions.
SYMBOL = r"^([A-Z]{2,5}s?|[A-Za-z]{1,3}[- ]?\d{1,2})$"

# Authors' wordings, as patterns with their replacements. Each set builds on the one before.
_ORGANS = """
    kidney|renal liver|hepatic heart|cardiac|myocardial lung|pulmonary brain|cerebral
    stomach|gastric skin|cutaneous eye|ocular vein|venous artery|arterial muscle|muscular
    colon|colonic mouth|oral ovary|ovarian prostate|prostatic pancreas|pancreatic
    esophagus|esophageal retina|retinal testis|testicular intestine|intestinal|bowel
    hemorrhage|bleeding hematologic|hematological nervous~system|neurologic|neurological
    urinary~bladder|bladder
"""
SAME_WORDS = [(rf"\b({it})\b", it) for it in (each.replace("~", " ") for each in _ORGANS.split())]
_ORGAN = (
    "kidney|renal|liver|hepatic|heart|cardiac|lung|pulmonary|skin|cutaneous|eye|ocular|retinal|"
    "muscle|muscular|vascular|cardiovascular|cerebrovascular|gastrointestinal|hematological|"
    "hematologic|neurological|neurologic|central nervous system|neuromuscular|bone marrow|thyroid|"
    "bladder|testicular|mitochondrial|gastric|intestinal|pancreatic|musculoskeletal|optic nerve"
)
_HARMS = "toxicity dysfunction damage injury impairment lesions abnormalities complications"
SAME_HEADS = [
    (rf"^({_ORGAN}) diseases?$", "|".join(rf"\1 {harm}" for harm in _HARMS.split())),
    (r" (neoplasm|cancer)s?$", " carcinoma| malignancy| tumor| cancer"),
]
DERIVED = [
    (r"(em|pen|ur|troph|plas|ton|kin|pleg|phren|card|x|alg|ps)ia$", r"\1ic"),
    (r"(path|troph)y$", r"\1ic"),
    (r"(\w{4})osis$", r"\1otic"),
    (r"(\w{4})itis$", r"\1itic"),
    (r"lepsy$", "leptic"),
    (r"(thyroid)ism$", r"\1"),
    (r"(\w)ic acid$", r"\1ate"),
]


def english_words() -> pa.StringArray:
    """BERT's whole words, which it numbers by their frequency in books and Wikipedia."""
    from transformers import AutoTokenizer

    ranks = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased").get_vocab()
    words = sorted(ranks, key=ranks.get)
    return pa.array([word for word in words if word.isascii() and word.isalpha() and word[2:]])


def learn_names(gold: pd.DataFrame) -> Thesaurus:
    """Each mention with its usual id. To overrule MeSH takes two abstracts."""
    mesh = bundled_mesh()
    gold = gold[gold["is_whole"] & ~gold["text"].str.contains(r", | and | or |[()]\s|\s\(")]
    gold = gold[~gold["text"].str.lower().isin(re.findall(r"\w+", _ORGANS))]  # Halves of lists.
    gold = gold.assign(key=WORDS.keys(pa.array(gold["text"], pa.string())).value)
    votes = gold.drop_duplicates(["document", "key", "id"]).groupby(["key", "id"]).size()
    usual = votes[votes > votes.groupby("key").transform("sum") / 2].rename("votes").reset_index()
    names = gold.merge(usual).drop_duplicates(["text", "id"])
    listed = mesh.link(pa.array(names["text"], pa.string()))["id"].to_pandas().to_numpy()
    is_short = names["text"].str.fullmatch(r"\S{1,6}") & ~names["text"].str.islower()
    is_new, is_chemical = pd.isna(listed), names["type"] == "chemical"
    # An abstract's own short forms mean nothing elsewhere.
    keep = np.where(is_new, ~is_short | (names["votes"] > 2) & is_chemical, names["votes"] > 1)
    # A descriptor with a long id is newer than the corpora, whose annotators could not choose it.
    keep &= np.array(
        [
            new or (it != id_ and len(it) == 7)
            for new, it, id_ in zip(is_new, listed, names["id"], strict=True)
        ]
    )
    names = pd.concat([written_names(), names.loc[keep, ["text", "id"]]])
    names = pd.concat([names, variants(names)])
    names = names.assign(row=find(pa.array(names["id"], pa.string()), mesh.concepts["id"]))
    names = names[names["row"] >= 0]
    rows, row = np.unique(names["row"], return_inverse=True)
    return Thesaurus.of(mesh.concepts.take(rows), pa.array(names["text"].tolist()), row)


def written_names() -> pd.DataFrame:
    table = pd.read_csv(NAMES, sep="\t", keep_default_na=False)
    return table.assign(text=table["names"].str.split("|")).explode("text")[["text", "id"]]


@cache
def listed_names() -> pd.DataFrame:
    """The names of MeSH's diseases, and its acids."""
    mesh = pq.read_table(BUNDLED_MESH)
    table = mesh.append_column("kind", mesh_types(mesh)).to_pandas()
    table["text"] = [[row.heading, *row.entry_terms] for row in table.itertuples()]
    table = table.explode("text")
    table["text"] = uninverted(pa.array(table["text"].tolist())).to_pylist()
    is_acid = (table["kind"] == "chemical") & table["text"].str.endswith("ic Acid")
    return table.loc[(table["kind"] == "disease") | is_acid, ["text", "id"]]


def variants(learned: pd.DataFrame) -> pd.DataFrame:
    """Other wordings of listed and learned names, where MeSH has no such name already."""
    listed = listed_names()
    names = pd.concat([listed, learned[learned["id"].isin(listed["id"])]])
    names = names.assign(text=names["text"].str.lower()).drop_duplicates("text")
    made = [names]
    for stage in (SAME_WORDS, SAME_HEADS, DERIVED):
        sources = pd.concat(made)
        texts = pa.array(sources["text"].tolist())
        for pattern, replacements in stage:
            fits = matches(texts, pattern)
            for new in replacements.split("|"):
                wordings = pc.replace_substring_regex(texts.filter(fits), pattern, new)
                made.append(sources[fits].assign(text=wordings.to_pylist()))
    table = pd.concat(made[1:])
    texts = pa.array(table["text"].tolist())
    table = table.assign(key=WORDS.keys(texts).value)
    is_new = bundled_mesh().lexicon.find(table["key"].to_numpy()) < 0
    is_new &= ~table["key"].isin(WORDS.keys(pa.array(learned["text"].tolist())).value)
    return table[is_new].drop_duplicates("key")[["text", "id"]]


def examples_in(corpus: Corpus, names: Thesaurus, english: pa.StringArray, choose) -> pd.DataFrame:
    """The candidates that `choose` picks and labels, each with its features."""
    text = Text.of(corpus.tokens)
    candidates, readings = find_candidates(text, Vocabulary(bundled_mesh(), names))
    first, stop = text.token_ranges(candidates.first, candidates.stop)
    columns = {
        "document": text.pieces.ids.take(text.pieces.document[first]),
        "start": text.pieces.start[first],
        "end": text.pieces.end(stop - 1),
        "name": spellings(readings.written).take(candidates.reading),
        "id": readings.concepts["id"].take(candidates.reading),
        "type": readings.concepts["type"].take(candidates.reading),
        "is_symbol": matches(readings.written, SYMBOL)[candidates.reading],
    }
    chosen = choose(pa.table(columns).to_pandas())
    of_readings, others = features_of(text, candidates, readings, english)
    values = [each.take(candidates.reading[chosen.index]) for each in of_readings]
    values += [each.values.take(each.choice[chosen.index]) for each in others]
    rows = zip(*(each.to_pylist() for each in values), strict=True)
    return chosen.assign(features=[list(filter(None, row)) for row in rows])


def gold_examples(
    corpus: Corpus, more_names: pd.DataFrame, english: pa.StringArray
) -> pd.DataFrame:
    """An abstract is read without the names learned from it, as a new one would be."""
    gold, parts = corpus.gold, []
    current = find(pa.array(gold["id"], pa.string()), bundled_mesh().concepts["id"]) >= 0

    def labelled(table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["type"].isin(["chemical", "disease"])]
        pairs = table.reset_index().merge(gold.assign(current=current), on="document")
        pairs = pairs[(pairs["start_x"] < pairs["end_y"]) & (pairs["start_y"] < pairs["end_x"])]
        right = pairs.loc[pairs["id_x"] == pairs["id_y"], "index"]
        table = table.assign(label=table.index.isin(right))
        # Where MeSH has changed since, the corpus cannot say whether a link is right.
        is_new = (table["id"].str.len() > 7) & table.index.isin(pairs["index"])
        table = table[~is_new & ~table.index.isin(pairs.loc[~pairs["current"], "index"])]
        repeats = table.groupby(["document", "id"])["label"].transform("size")
        boost = np.where(table["label"] & (table["type"] == "disease"), RECALL_WEIGHT, 1)
        return table.assign(weight=boost * repeats**-0.5)

    fold = np.array([zlib.crc32(it.encode()) % FOLDS for it in corpus.tokens.ids.to_pylist()])
    for number in range(FOLDS):
        tokens = corpus.tokens.select(fold == number)
        others = gold[~gold["document"].isin(tokens.ids.to_pylist())]
        names = learn_names(pd.concat([others, more_names]))
        parts.append(examples_in(corpus._replace(tokens=tokens), names, english, labelled))
    return pd.concat(parts)


def judged_examples(
    corpus: Corpus, verdicts: pd.DataFrame, names: Thesaurus, english: pa.StringArray
) -> pd.DataFrame:
    """A name that `depends` on its context is taken as right where a synonym supports it."""

    def judged(table: pd.DataFrame) -> pd.DataFrame:
        table = table.join(verdicts.set_index(["name", "id"])["verdict"], ["name", "id"], "inner")
        table = table.drop_duplicates(["document", "name", "id"]).sample(frac=1, random_state=0)
        place = table.groupby(["name", "id"]).cumcount()
        return table[(place < PER_NAME) | (table["verdict"] == "depends")]

    table = examples_in(corpus, names, english, judged)
    described = table["features"].str.join("\n")
    table["supported"] = described.str.contains("synonym|yes", regex=False)
    is_verb = described.str.contains(r"tag\|VB[DPZ]?\|yes")
    is_right = (table["verdict"] == "right") | (table["verdict"] == "depends") & table["supported"]
    table = table.assign(label=is_right & ~is_verb, weight=np.where(is_right, 0.3, 0.6))
    table.loc[is_right & (table["verdict"] == "depends"), "weight"] = 1
    # The corpora are about drugs' harms, so their many rows must not settle every other use.
    table.loc[table["name"].isin(verdicts["name"][verdicts.duplicated("name")]), "weight"] = 1.5
    return table.groupby(["name", "id", "supported"]).head(PER_NAME)


def symbol_examples(
    corpus: Corpus, judged: pd.Series, names: Thesaurus, english: pa.StringArray
) -> pd.DataFrame:
    """Short symbols with no verdict. Those that an abstract defines are labelled by the long form.

    One that no abstract defines is taken as right only where a synonym supports it.
    """
    defined = corpus.definitions[0].to_pandas()
    defined["document"] = corpus.tokens.ids.take(defined["row"].to_numpy()).to_pylist()
    defined = defined.assign(name=spellings(pa.array(defined["short"].tolist())).to_pylist())
    long_forms = defined.drop_duplicates(["document", "name"]).set_index(["document", "name"])

    def symbols(table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["is_symbol"] & ~table["name"].isin(judged)]
        table = table.drop_duplicates(["document", "name"]).join(
            long_forms["long"], ["document", "name"]
        )
        return table[table["long"].notna() | ~table["name"].isin(defined["name"])]

    table = examples_in(corpus, names, english, symbols).groupby(["name", "id"]).head(PER_NAME)
    mesh = bundled_mesh()
    long = pa.array(table["long"].fillna("").tolist())
    headings = mesh.concepts["name"].take(find(pa.array(table["id"].tolist()), mesh.concepts["id"]))
    agrees = (
        alike(long, headings)
        | (mesh.link(long)["id"].to_pandas() == table["id"].to_numpy()).to_numpy()
    )
    is_supported = table["features"].str.join("\n").str.contains("synonym|yes", regex=False)
    is_defined = table["long"].notna()
    # The long form would itself be the support, which a use without a definition lacks.
    table["features"] = [
        [it.replace("synonym|yes", "synonym|no") for it in features] if has_long else features
        for features, has_long in zip(table["features"], is_defined, strict=True)
    ]
    return table.assign(
        label=np.where(is_defined, agrees, is_supported), weight=np.where(is_defined, 0.5, 0.15)
    )


def fit_weights(examples: pd.DataFrame) -> pa.Table:
    lists = pa.array(examples["features"].tolist())
    features = pc.dictionary_encode(lists.flatten())
    is_name = np.asarray(pc.match_substring_regex(features.dictionary, r"^(name|sense)\|"))
    scale, columns = np.where(is_name, NAME_SCALE, 1.0), features.indices.to_numpy()
    matrix = csr_array((scale[columns], columns, lists.offsets.to_numpy()), copy=True)
    model = LogisticRegression(
        C=1 / PENALTY,
        fit_intercept=False,
        solver="liblinear",
        dual=True,
        max_iter=3000,
        tol=0.01,
        random_state=0,
    )
    model.fit(matrix, examples["label"].astype(bool), examples["weight"])
    weights = np.rint(model.coef_[0] * scale * SCALE).astype(np.int16)
    table = pa.table({"feature": features.dictionary, "weight": weights})
    return table.filter(abs(weights) >= MIN_WEIGHT).sort_by("feature")


def train(
    gold: Corpus, more_names: pd.DataFrame, unlabelled: dict[str, Corpus], english: pa.StringArray
) -> LinkModel:
    names = learn_names(pd.concat([gold.gold, more_names]))
    examples = [gold_examples(gold, more_names, english)]
    for domain, verdicts in pd.read_csv(LABELS, sep="\t", keep_default_na=False).groupby("domain"):
        examples.append(judged_examples(unlabelled[domain], verdicts, names, english))
        examples.append(symbol_examples(unlabelled[domain], verdicts["name"], names, english))
    annotated, labelled = examples[0], pd.concat(examples[1:])
    # On drugs' harms, the annotators' labels go before the model's.
    on_harm = labelled["features"].str.join("\n").str.contains("topic|harm", regex=False)
    labelled = labelled[
        ~(on_harm & (labelled["name"] + labelled["id"]).isin(annotated["name"] + annotated["id"]))
    ]
    return LinkModel(names, fit_weights(pd.concat([annotated, labelled])), english)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the bundled concept linker.")
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    bc5cdr = read_gold(data, "bc5cdr-train", "bc5cdr-dev")
    ncbi = read_gold(data, "ncbi-disease-train").gold
    train(bc5cdr, ncbi, development_corpora(data), english_words()).save(BUNDLED_MODEL)
