"""A small study's results, full of text that looks like markup, formulas and links."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.experiment import run_experiment
from medsift.compounds.metrics import score_experiment
from medsift.core.accounting import Tally
from medsift.genes.experiment import trials
from medsift.genes.experiment.membership import GeneClass, write_classes
from medsift.io.readers.mesh import Descriptor, descriptor_table
from medsift.io.tsv import write_tsv
from medsift.jobs.checksums import checksum_table
from medsift.jobs.gene_assessment import write_assessment
from medsift.jobs.report import write_report
from medsift.settings import load_settings

MARKUP = '</template></script><img src=x onerror="window.ran=1"> & {{ 7*7 }}'
ODD_CLASS = "=<b>$x^{$</b>\x01"
GENES = [f"g{number:02}" for number in range(40)]


def save(path, rows, columns):
    table = pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows])
    (write_tsv if path.suffix == ".tsv" else pq.write_table)(table, path)
    return path


def term_table(path, rows):
    """From each term, its frequency and its MeSH id."""
    columns = "term score c_value frequency documents variants mesh mesh_heading"
    full = [(term, 1.0, 1.0, count, 1, term, mesh, mesh and term) for term, count, mesh in rows]
    return save(path, full, columns.split())


def corpus_files(folder):
    terms = [(f"filler {number}", number + 10, "D000001") for number in range(30)]
    terms += [("Apoptosis", 1200, "D017209"), ("stress granule", 900, ""), (MARKUP, 95, "")]
    documents = [("31415926", 2019, ["Yeasts"]), (MARKUP, None, [])]
    pairs = [("31415926", "ER", "endoplasmic reticulum"), (MARKUP, "<i>", MARKUP)]
    return {
        "corpus": save(folder / "corpus.parquet", documents, ["id", "year", "mesh"]),
        "terms": term_table(folder / "terms.parquet", terms),
        "acronyms": save(folder / "acronyms.parquet", pairs, ["document", "short", "long"]),
    }


def gene_files(folder, models):
    """Two classes that `best` ranks perfectly and others at random, and one that is too small."""
    member, known = np.arange(len(GENES)) % 2 == 0, np.ones(len(GENES), bool)
    problem = "" if models else "too few genes"
    named = [("GO:0007049", "cell cycle", problem), (ODD_CLASS, ODD_CLASS, problem)]
    classes = [
        GeneClass(label, label, name, why, known, member, ~known, [""] * len(GENES))
        for label, name, why in [*named, ("GO:0006914", MARKUP, "too few genes")]
    ]
    write_classes(classes, folder / "members.parquet")
    noise = np.random.default_rng(0).normal(size=len(GENES))
    runs = (
        [
            (model, 1, "paper", label, 0, gene, inside, score, True)
            for label, *_ in named
            for gene, inside, score in zip(
                GENES, member, member - 0.5 if model == "best" else noise, strict=True
            )
        ]
        for model in models
    )
    tables = (pa.table(list(zip(*rows, strict=True)), schema=trials.SCHEMA) for rows in runs)
    trials.write_scores(tables, folder / "part.parquet")
    files = {
        "gene_metrics": folder / "gene_metrics.tsv",
        "gene_curves": folder / "curves.parquet",
        "gene_claims": folder / "gene_claims.tsv",
    }
    mentions = save(folder / "mentions.parquet", [(g, "1") for g in GENES], ["gene", "document"])
    inputs = [[folder / "part.parquet"], [], mentions, folder / "members.parquet"]
    write_assessment(*inputs, folder / "scores.parquet", *files.values(), min_docs=[1])
    terms = [(gene_class.label, gene_class.term) for gene_class in classes]
    aliases = [
        ("CDC28", "matched", "", "g00", "CDC28", 7, 3, "Cdc28p", "31415926"),
        (MARKUP, "refused", "a common word", "g01", MARKUP, 2, 1, MARKUP, MARKUP),
    ]
    columns = "alias status reason gene symbol count documents example example_document"
    return files | {
        "gene_classes": save(folder / "classes.parquet", terms, ["class", "term"]),
        "aliases": save(folder / "aliases.tsv", aliases, columns.split()),
    }


def suggestion_files(folder):
    columns = "gene symbol class probability existing_evidence terms pmids sentence annotated"
    rows = [
        ("g01", "SEP3", "GO:0007049", 0.9, "", "bud|spindle", "31415926|a.txt", "-1 too", True),
        (MARKUP, MARKUP, ODD_CLASS, 0.5, "IEA", MARKUP, "javascript:ran=1", MARKUP, False),
    ]
    return {
        "suggestions": save(folder / "suggestions.tsv", rows, columns.split()),
        "telling_terms": save(folder / "telling.tsv", [(ODD_CLASS, MARKUP)], ["class", "term"]),
    }


def compound_files(folder, models, is_bundled=False, split=False):
    rows = [
        (f"noun{letter}", head, relation, *(["test" if letter in "ab" else "train"] * split))
        for head, relation in (("artery", "location"), ("drug", ODD_CLASS))
        for letter in "abcdef"
    ]
    columns = ["modifier", "head", "relation", *(["split"] * split)]
    labelled, mesh = save(folder / "labelled.parquet", rows, columns), folder / "mesh.parquet"
    pq.write_table(descriptor_table([Descriptor("D001158", "Arteries", [], ["A07.015"])]), mesh)
    made = [folder / name for name in ("predictions.parquet", "curve.parquet", "nouns.tsv")]
    run_experiment(labelled, mesh, [], *made, folder / "tally.parquet", models, 1, None, [2], 5)
    files = {f"compound_{name}": folder / f"compound_{name}.tsv" for name in ("metrics", "claims")}
    score_experiment(*made, [], *files.values(), is_bundled)
    pq.write_table(checksum_table([("compounds.labelled", labelled)]), folder / "inputs.parquet")
    return files | {"inputs": folder / "inputs.parquet"}


def write_page(folder, files, is_example=False, **study):
    """The path of the report on these files."""
    folder.mkdir(exist_ok=True)
    tally = Tally("read")
    tally.keep("records", 2)
    tally.drop("records", 1234, "retracted")
    tally.write(folder / "read.parquet")
    if "gene_metrics" in files:
        study |= {"corpus": [MARKUP], "genes": {"labels": "labels.gaf"}}
    settings = load_settings(study).model_dump()
    page = folder / "report.html"
    write_report(page, folder / "figures", [folder / "read.parquet"], settings, is_example, **files)
    return page
