"""A study's result tables, as SQL views and as rows that a template or a plot can pick from."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

Row = dict[str, Any]

_ESTIMATE = "value DOUBLE, low DOUBLE, high DOUBLE"
_CLAIMS = f"claim, comparison, {_ESTIMATE}, verdict, claim_verdict"
_RUN = "model, min_docs INT, protocol, test INT, scope, class"

# The columns that the report and the explorer read. Those with no type are text.
COLUMNS = {
    "corpus": "id, title, abstract, year INT, mesh TEXT[]",
    "duplicates": "document, merged_id, title, file, reason",
    "spans": "document, start INT, end INT, text, kind, id",
    "occurrences": "document, start INT, end INT, kind, id",  # Of terms and compounds, nested too.
    "terms": """term, score DOUBLE, c_value DOUBLE, frequency INT, documents INT, alone INT,
        variants, mesh, mesh_heading, type, broader, specificity DOUBLE, trend DOUBLE""",
    "acronyms": "document, short, long, meaning",
    "concepts": "id, name, type, mentions INT, documents INT",
    "vocabulary": "id, name, type, parents TEXT[], tree_numbers TEXT[], preferred BOOL",
    "mesh": "id, entry_terms TEXT[]",
    "gene_names": "gene, symbol, alias, kind, full_name",
    "mentions": "gene, document, text",
    "aliases": """alias, status, reason, gene, symbol, count INT, documents INT, example,
        example_document""",
    "ontology": "term, name, aspect, definition, synonyms TEXT[], parents TEXT[]",
    "gene_annotations": "gene, term, aspect, evidence, negated BOOL",
    "classes": "class, term, name",
    "suggestions": """gene, symbol, class, class_name, probability DOUBLE, existing_evidence,
        terms, pmids, sentence""",
    "telling_terms": "class, class_name, rank INT, term, weight DOUBLE, genes INT",
    "go_suggestions": """gene, symbol, term, name, aspect, probability DOUBLE, pmid, sentence,
        alias, existing_evidence, related, new BOOL""",
    "decisions": "gene, term, decision",
    "rankings": "query, rank INT, gene, symbol, score DOUBLE, pmid, sentence",
    "unused_names": "query, name, reason",
    "dated_test": "aspect, method, cut BIGINT, genes INT, first DOUBLE, within_five DOUBLE, note",
    "gene_metrics": f"{_RUN}, name, metric, {_ESTIMATE}, sd DOUBLE, note",
    "gene_curves": f"{_RUN}, recall DOUBLE, precision DOUBLE",
    "gene_claims": f"{_CLAIMS}, note",
    "compounds": """compound, bracketing, modifier, head, relation, probability DOUBLE,
        paraphrase, parts, count INT, documents INT""",
    "definitions": "relation, definition, example",
    "compound_metrics": f"data, metric, model, split, group, predicted, {_ESTIMATE}, n DOUBLE",
    "compound_claims": f"{_CLAIMS}, note",
    "inputs": "role, file, bytes BIGINT, sha256, downloaded",
    "tallies": "stage, item, outcome, reason, count BIGINT",
}

# What authors call a concept, if that is not plain from its heading: rice, for Oryza.
_USUAL_NAME = """
    CREATE TEMP MACRO usual_name(heading, written) AS
    CASE WHEN NOT contains(lower(heading), left(lower(written), 5)) THEN written END
"""


class Rows(list[Row]):
    """Rows in a fixed order. They must not change once `where` has indexed them."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self._indexes: dict[tuple[str, ...], dict[tuple[Any, ...], Rows]] = {}

    def where(self, **wanted: Any) -> "Rows":
        columns = tuple(wanted)
        if columns not in self._indexes:
            self._indexes[columns] = self.grouped(*columns)
        return self._indexes[columns].get(tuple(wanted.values()), Rows())

    def one(self, **wanted: Any) -> Row | None:
        return next(iter(self.where(**wanted)), None)

    def grouped(self, *columns: str) -> dict[tuple[Any, ...], "Rows"]:
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in self:
            groups.setdefault(tuple(row[column] for column in columns), []).append(row)
        return {key: Rows(rows) for key, rows in groups.items()}

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self]

    def distinct(self, name: str) -> list[Any]:
        return list(dict.fromkeys(self.column(name)))

    def highest(self) -> Row | None:
        measured = (row for row in self if row["value"] is not None)
        return max(measured, key=lambda row: row["value"], default=None)


class Results:
    """A view for each name in `COLUMNS`, with the rows' order as `place`.

    A table or column that the study did not make is empty, so that one query fits all studies.
    """

    def __init__(
        self, database: DuckDBPyConnection, tables: Mapping[str, DuckDBPyRelation | pa.Table]
    ) -> None:
        self.database, self.made = database, set(tables)
        database.execute(_USUAL_NAME)
        for name, columns in COLUMNS.items():
            source, present = "(SELECT 1 LIMIT 0)", []
            if name in tables:
                source = f"given_{name}"
                database.register(source, tables[name])
                present = database.view(source).columns
            cells = (
                _cell(present, *each.split()) for each in f"{columns}, place BIGINT".split(",")
            )
            database.execute(f"CREATE TEMP VIEW {name} AS SELECT {', '.join(cells)} FROM {source}")

    def __contains__(self, name: str) -> bool:
        return name in self.made

    def rows(self, sql: str) -> Rows:
        """The column `class` comes back as `label`, since Python reserves the word."""
        cursor = self.database.execute(sql)
        names = ["label" if name == "class" else name for name, *_ in cursor.description]
        return Rows(dict(zip(names, row, strict=True)) for row in cursor.fetchall())

    def all(self, name: str) -> Rows:
        return self.rows(f"FROM {name} ORDER BY place")

    def value(self, sql: str) -> Any:
        return self.database.execute(sql).fetchall()[0][0]


def _cell(present: list[str], column: str, sql_type: str = "TEXT") -> str:
    value = f'"{column}"' if column in present else "NULL"
    return f'{value}::{sql_type} AS "{column}"'
