"""A small study's results, full of text that looks like markup, formulas and links."""

import re
import shutil
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.io.tsv import write_tsv
from medsift.jobs.explorer import write_explorer
from medsift.jobs.report import write_report
from medsift.settings import load_settings

CHROMIUM = shutil.which("chromium")
MARKUP = '</script><img src=x onerror="window.ran=1"> & {{ 7*7 }} ${7*7} 100%/?#'
FORMULA = '=HYPERLINK("x")'
FILLERS = 5000  # Terms, so that the table has more than one piece.

ABSTRACTS = [
    (
        "31415926",
        "PIN1 and auxin",
        "The 🌱 root bends. AtPIN1 moves auxin (IAA) in it. So it goes.",
        2021,
    ),
    (
        "27182818",
        "",
        "Auxin needs PIN1 in A. thaliana. Iron uptake needs IRT1. NF-κB does not.",
        2019,
    ),
    ("10.1000/1<b>", MARKUP, f"Iron uptake by SEP3 and {FORMULA} fell. {MARKUP}", None),
    *((str(20000000 + n), f"Filler {n}", "A stress granule formed.", 2020) for n in range(300)),
]
# Each kind of span: the words, and the id that they stand for.
NAMES = {
    "gene": {
        "AtPIN1": "AT1G73590",
        "PIN1": "AT1G73590",
        "IRT1": "AT4G19690",
        "SEP3": "AT1G24260",
        FORMULA: MARKUP,
    },
    "concept": {
        "auxin": "D007210",
        "Auxin": "D007210",
        "Iron": "D007501",
        "A. thaliana": "D017360",
    },
    "term": {"stress granule": "stress granule", "Iron uptake": "iron uptake", MARKUP: MARKUP},
    "compound": {"Iron uptake": "iron uptake"},
    "acronym": {"IAA": "auxin"},
}


def table(columns, *rows):
    return pa.Table.from_pylist([dict(zip(columns.split(), row, strict=True)) for row in rows])


def _spans():
    rows = [
        (document, *match.span(), words, kind, identifier)
        for document, title, abstract, _ in ABSTRACTS
        for kind, names in NAMES.items()
        for words, identifier in names.items()
        for match in re.finditer(rf"(?<!\w){re.escape(words)}", f"{title} {abstract}")
    ]
    return table("document start end text kind id", *rows)


def corpus_tables():
    terms = [
        ("stress granule", 300, "stress granule|SG", "", "D007501", 0.5),
        ("auxin", 2, "auxin|IAA", "D007210", "", -0.2),
        ("iron uptake", 2, "iron uptake|uptake of iron", "", "D007501|D007210", 0.0),
        (MARKUP, 1, MARKUP, "", "", 0.0),
        (FORMULA, 1, FORMULA, "", "", 0.0),
        *((f"filler {n}", 1, f"filler {n}", "", "", 0.0) for n in range(FILLERS)),
        ("NF-κB pathway", 1, "NF-κB pathway|Sjögren route", "", "", 0.0),
    ]
    columns = (
        "term documents variants mesh broader trend frequency alone score c_value mesh_heading"
    )
    full = [(*row, row[1], row[1], 1.0, 1.0, row[3] and "Indoleacetic Acids") for row in terms]
    return {
        "corpus": table("id title abstract year mesh", *((*row, ["Plants"]) for row in ABSTRACTS)),
        "duplicates": table(
            "document merged_id title file reason",
            ("31415926", "WOS:1", MARKUP, "wos.txt", "same DOI"),
        ),
        "terms": table(columns, *full).replace_schema_metadata({"min_frequency": "1"}),
        "spans": _spans(),
        "occurrences": _spans().filter(pc.field("kind").isin(["term", "compound"])),
        "acronyms": table("document short long meaning", ("31415926", "IAA", "auxin", "auxin")),
        "concepts": table(
            "id name type mentions documents",
            ("D007210", "Indoleacetic Acids", "chemical", 3, 2),
            ("D007501", "Iron", "chemical", 2, 2),
            ("D017360", "Arabidopsis", "organism", 1, 1),
        ),
        "vocabulary": table(
            "id name type parents tree_numbers preferred",
            ("D008670", "Metals", "chemical", [], ["D01.552"], True),
            ("D007501", "Iron", "chemical", ["D008670"], ["D01.552.412"], True),
            ("D007501", "Iron", "chemical", ["D008670"], ["D01.552.412"], False),
            ("D007210", "Indoleacetic Acids", "chemical", [], ["D03.066"], True),
            ("D017360", "Arabidopsis", "organism", [], ["B01.875"], True),
            ("D006046", "Gold", "chemical", ["D008670"], ["D01.552.322"], True),
        ),
        "mesh": table("id entry_terms", ("D007210", ["Auxins", "Indolylacetic Acids"])),
        "compounds": table(
            "compound bracketing modifier head relation probability paraphrase count documents",
            ("iron uptake", "iron uptake", "iron", "uptake", "object", 0.8, "uptake of iron", 2, 2),
            (MARKUP, MARKUP, MARKUP, "x", MARKUP, 0.1, MARKUP, 1, 1),
        ),
        "definitions": table(
            "relation definition example", ("object", "Something does B to A", "data collection")
        ),
    }


def gene_tables():
    """PIN1 has an accepted annotation, IRT1 only an electronic one, and the others none."""
    symbols = {"AT1G73590": "PIN1", "AT4G19690": "IRT1", "AT1G24260": "SEP3", MARKUP: FORMULA}
    names = [(gene, symbol, symbol, "") for gene, symbol in symbols.items()]
    names += [("AT1G73590", "PIN1", "PIN-FORMED 1", ""), ("AT5G00010", "QUIET1", "QUIET1", "")]
    mentions = [row for row in _spans().to_pylist() if row["kind"] == "gene"]
    evidence = [
        ("AT1G73590", "PIN1", 0.9, "31415926", "AtPIN1 moves auxin (IAA) in it."),
        ("AT4G19690", "IRT1", 0.6, "27182818", "Iron uptake needs IRT1."),
        ("AT1G24260", "SEP3", 0.3, "10.1000/1<b>", f"Iron uptake by SEP3 and {FORMULA} fell."),
        (MARKUP, FORMULA, 0.1, "javascript:ran=1", MARKUP),
    ]
    terms = [("GO:0060918", "auxin transport"), *[("GO:0006826", "iron ion transport")] * 3]
    paired = [(*row, *term) for row, term in zip(evidence, terms, strict=True)]
    return {
        "gene_names": table("gene symbol alias full_name", *names),
        "mentions": table(
            "gene document text", *((m["id"], m["document"], m["text"]) for m in mentions)
        ),
        "aliases": table(
            "alias status reason gene symbol count documents example example_document",
            ("PIN1", "matched", "", "AT1G73590", "PIN1", 3, 2, "AtPIN1", "31415926"),
            (MARKUP, "refused", "a common word", MARKUP, FORMULA, 2, 1, MARKUP, MARKUP),
        ),
        "ontology": table(
            "term name aspect definition synonyms parents",
            ("GO:0006810", "transport", "P", MARKUP, [], []),
            ("GO:0060918", "auxin transport", "P", "Moving auxin.", ["IAA export"], ["GO:0006810"]),
            ("GO:0006826", "iron ion transport", "P", "Moving iron.", [], ["GO:0006810"]),
        ),
        "gene_annotations": table(
            "gene term evidence negated",
            ("AT1G73590", "GO:0006810", "IDA", False),
            ("AT4G19690", "GO:0006810", "IEA", False),
        ),
        "classes": table("class term", *((term, term) for term in dict(terms))),
        "suggestions": table("gene symbol probability pmids sentence class class_name", *paired),
        "telling_terms": table("class rank term genes", ("GO:0060918", 1, MARKUP, 2)),
        "go_suggestions": table(
            "gene symbol probability pmid sentence term name aspect",
            *((*row, "P") for row in paired),
        ),
        "decisions": table("gene term decision", ("AT5G00010", "GO:0006810", "reject")),
        "rankings": table(
            "gene symbol score pmid sentence query rank",
            *((*row, MARKUP, rank) for rank, row in enumerate(evidence, 1)),
        ),
    }


def run_tables():
    return {
        "inputs": table(
            "role file bytes sha256 downloaded",
            ("corpus", "pubmed:auxin", 1234, "ab" * 32, "2026-03-14"),
            ("genes.names", MARKUP, 5, "cd" * 32, None),
        ),
        "tallies": table(
            "stage item outcome reason count",
            ("read", "records", "read", "", 1236),
            ("read", "records", "kept", "", 2),
            ("read", "records", "dropped", "retracted", 1234),
        ),
    }


def _files(folder, tables):
    folder.mkdir(exist_ok=True)
    files = {}
    for name, rows in tables.items():
        is_tsv = name.endswith(("_metrics", "_claims"))
        files[name] = folder / f"{name}.{'tsv' if is_tsv else 'parquet'}"
        (write_tsv if is_tsv else pq.write_table)(rows, files[name])
    return files


def _settings(tables):
    study = {"corpus": ["pubmed:auxin", MARKUP]} if "corpus" in tables else {}
    study |= {"genes": {"labels": "labels.gaf"}} if "mentions" in tables else {}
    return load_settings(study).model_dump()


def make_report(folder, tables, is_example=False):
    page, files = folder / "report.html", _files(folder, run_tables() | tables)
    write_report(page, folder / "figures", _settings(tables), is_example, **files)
    return page


def make_explorer(folder, tables):
    files = _files(folder, tables)
    write_explorer(folder / "explorer", _settings(tables), False, **files)
    return folder / "explorer/index.html"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, "--disable-quic"])


# Loading one thing often starts the next, so the page must stay idle for a moment.
_SETTLED = """async (patience) => {
    const start = Date.now();
    for (let idle = 0; idle < 3; idle = document.body.ariaBusy === "true" ? 0 : idle + 1) {
        if (Date.now() - start > 1000 * patience) throw new Error("The page is still loading.");
        await new Promise((resolve) => setTimeout(resolve, 4));
    }
}"""


def settle(page, patience=30):
    """Wait until the explorer has loaded and drawn all that it asked for."""
    page.evaluate(_SETTLED, patience)
    return page
