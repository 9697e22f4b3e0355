"""Builds the explorer: the page in static/, and the study's tables in the shape that it reads.

Everything with a page of its own is an *entity*. Entities are numbered through their tables,
one table after another, and spans, postings and the search index refer to them by number.
"""

import json
from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from medsift.report.links import sites_for
from medsift.report.pieces import Layout, Save, save_table
from medsift.report.sources import gene_source, name_sources
from medsift.report.tables import Results

# Each kind of entity, and the explorer's table that lists it.
KINDS = {
    "gene": "genes",
    "concept": "concepts",
    "term": "terms",
    "compound": "compounds",
    "acronym": "acronyms",
    "go": "go_terms",
    "abstract": "abstracts",
}
KEY_LENGTH = 16  # Of a key in the search index.
GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa"}


def _shown(table: str) -> str:
    return f"SELECT * EXCLUDE (row) FROM all_{table} ORDER BY row"


def _with_annotations(table: str, columns: str = "*") -> str:
    """Adds how many annotations each row's gene has, under any evidence code."""
    return f"""
        SELECT * EXCLUDE (place) FROM (SELECT {columns} FROM {table})
        LEFT JOIN (SELECT id AS gene, gene_annotations FROM all_genes) USING (gene) ORDER BY place
    """


def _in_order(table: str) -> str:
    return f"SELECT * EXCLUDE (place) FROM {table} ORDER BY place"


# The explorer's tables, each with the result that it needs. explorer.sql makes what they read.
_TABLES = {
    "genes": ("gene_names", Layout(_shown("genes"), apart=["description", "aliases", "written"])),
    "concepts": (
        "concepts",
        Layout(_shown("concepts"), apart=["synonyms", "written", "_terms"], choices=["type"]),
    ),
    "terms": ("terms", Layout(_shown("terms"), apart=["variants"], choices=["type"])),
    "compounds": ("compounds", Layout(_shown("compounds"), choices=["relation"])),
    "acronyms": ("acronyms", Layout(_shown("acronyms"))),
    "go_terms": (
        "gene_annotations",
        Layout(
            _shown("go_terms"),
            apart=["definition", "synonyms", "parents", "_children"],
            choices=["aspect"],
        ),
    ),
    "abstracts": (
        "corpus",
        Layout(
            """SELECT id, corpus.year, title, abstract, mesh
            FROM corpus JOIN all_abstracts USING (id) ORDER BY row""",
            apart=["title", "abstract", "mesh"],
            apart_size=128,
        ),
    ),
    "go_suggestions": (
        "go_suggestions",
        Layout(
            _with_annotations("go_suggestions"),
            apart=["sentence", "alias", "related"],
            choices=["aspect"],
        ),
    ),
    "suggestions": (
        "suggestions",
        Layout(
            _with_annotations("suggestions", "* REPLACE (listed(pmids) AS pmids)"),
            apart=["sentence", "pmids"],
            choices=["class_name"],
        ),
    ),
    "rankings": (
        "rankings",
        Layout(_with_annotations("rankings"), apart=["sentence"], choices=["query"]),
    ),
    "gene_annotations": (
        "gene_annotations",
        Layout(
            _shown("annotations"),
            size=16384,
            apart=["symbol", "name", "evidence"],
            apart_size=2048,
            choices=["aspect"],
        ),
    ),
    "telling_terms": ("telling_terms", Layout(_in_order("telling_terms"))),
    "aliases": ("aliases", Layout(_in_order("aliases"), choices=["status", "reason"])),
    "relations": ("compounds", Layout(_shown("relations"))),
    "duplicates": ("duplicates", Layout(_in_order("duplicates"), choices=["reason"])),
    "placements": (
        "concepts",
        Layout("""SELECT _parent AS key, id AS term FROM all_terms WHERE _parent IS NOT NULL
            ORDER BY key, documents DESC, row"""),
    ),
    "spans": (
        "corpus",
        Layout("SELECT document AS key, start, length, entity FROM found ORDER BY ALL", size=16384),
    ),
    # The same spans, by entity. The page counts the repeats, since only a sort spills safely.
    "postings": (
        "corpus",
        Layout("SELECT entity AS key, document FROM found ORDER BY ALL", size=131072),
    ),
    "addresses": (None, Layout("SELECT id AS key, entity FROM entities ORDER BY ALL")),
    "search": (
        None,
        Layout(f"FROM search_keys({KEY_LENGTH}) ORDER BY key, entity, text, whole", size=2048),
    ),
}
# These say nothing when they are empty.
_OPTIONAL = ("duplicates", "go_terms", "gene_annotations")


def build_explorer(
    results: Results, settings: Mapping[str, Any], is_example: bool, save: Save
) -> None:
    """Hand every file of the explorer to `save`. No table is ever whole in Python's memory."""
    package = files("medsift.report")
    _copy(package / "static", "", save)
    spelled = "text"
    for letter, name in GREEK.items():
        spelled = f"replace({spelled}, '{letter}', '{name}')"
    results.database.execute(f"CREATE TEMP MACRO spelled_out(text) AS {spelled}")
    results.database.execute((package / "explorer.sql").read_text(encoding="utf-8"))
    tables = {
        name: save_table(results.database, name, layout, save)
        for name, (needed, layout) in _TABLES.items()
        if needed is None or needed in results
    }
    tables = {name: each for name, each in tables.items() if each["rows"] or name not in _OPTIONAL}
    for name in tables.keys() & {"genes", "concepts"}:
        tables[name]["mentioned"] = results.value(
            f"SELECT count(*) FROM all_{name} WHERE documents"
        )
    firsts = results.rows("SELECT kind, min(entity) AS first FROM entities GROUP BY ALL ORDER BY 2")
    sites = sites_for(results, settings, is_example)
    study = {
        "is_example": is_example,
        "source": name_sources(settings),
        "gene_source": gene_source(settings),
        "tables": tables,
        "kinds": [row | {"table": KINDS[row["kind"]]} for row in firsts],
        "years": results.rows(
            """SELECT year, count(*) AS documents FROM all_abstracts WHERE year IS NOT NULL
            GROUP BY year ORDER BY year DESC"""
        ),
        "relations": results.all("definitions"),
        "decisions": results.rows("SELECT * EXCLUDE (row) FROM all_decisions ORDER BY row"),
        "sites": {kind: [site._asdict() for site in own] for kind, own in sites.items()},
        "search": {"key_length": KEY_LENGTH, "letters": GREEK},
    }
    save("data/study.js", f"const STUDY = {json.dumps(study)};\n".encode())


def _copy(folder: Traversable, prefix: str, save: Save) -> None:
    for item in folder.iterdir():
        if item.is_dir():
            _copy(item, f"{prefix}{item.name}/", save)
        else:
            save(prefix + item.name, item.read_bytes())
