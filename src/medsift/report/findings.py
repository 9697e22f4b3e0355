"""The report's findings: the first rows of each result, with the size of the whole."""

from typing import NamedTuple

from medsift.report.tables import Results, Row, Rows

LEADERS = 10
EXAMPLES = 5
LIKELY = 0.5  # Suggestions from this probability up are counted as worth reading first.
QUERIES = 20

_NAMED_CONCEPTS = """
    CREATE TEMP TABLE named_concepts AS
    SELECT concepts.*, usual_name(name, written) AS usual FROM concepts LEFT JOIN (
        SELECT id, first(text ORDER BY count DESC, text) AS written
        FROM (SELECT id, text, count(*) AS count FROM spans WHERE kind = 'concept' GROUP BY ALL)
        GROUP BY id
    ) USING (id)
"""


class Head(NamedTuple):
    """The first rows of a table."""

    rows: Rows
    total: int


def head(results: Results, source: str, order: str = "place", size: int = LEADERS) -> Head:
    """`source` is a table's name, with any condition on it."""
    rows = results.rows(f"FROM {source} ORDER BY {order} LIMIT {size}")
    return Head(rows, results.value(f"SELECT count(*) FROM {source}"))


def describe_corpus(results: Results) -> Row:
    return results.rows(
        "SELECT count(*) AS documents, min(year) AS first_year, max(year) AS last_year FROM corpus"
    )[0]


def find_heads(results: Results) -> dict[str, Head]:
    """Each short list in the findings. A result that the study did not make gives an empty one."""
    genes = """(
        SELECT gene AS id, name, count(DISTINCT document) AS documents FROM mentions
        JOIN (SELECT gene, min(symbol) AS name FROM gene_names GROUP BY gene) USING (gene)
        GROUP BY ALL
    )"""
    terms = "(SELECT term AS name, documents, mesh, trend, place FROM terms)"
    results.database.execute(_NAMED_CONCEPTS)
    best = "place < least(4096, (SELECT count(*) // 10 FROM terms))"
    commonest = "documents DESC, id"
    heads = {
        "terms": head(results, terms),
        "new_terms": head(results, f"{terms} WHERE mesh = ''"),
        # Among the best-ranked terms only, or words of style would lead.
        "rising_terms": head(results, f"{terms} WHERE trend > 0 AND {best}", "trend DESC, place"),
        "concepts": head(results, "concepts", commonest),
        "genes": head(results, genes, commonest),
        "compounds": head(results, "compounds", size=EXAMPLES),
        "unused_names": head(results, "unused_names"),
        "duplicates": head(results, "duplicates"),
        # The corpus comes last, since it may be thousands of files.
        "inputs": head(results, "inputs", "role = 'corpus', place", 100),
    }
    for kind in ("chemical", "disease", "organism"):
        heads[kind] = head(results, f"named_concepts WHERE type = '{kind}'", commonest)
    for name in ("go_suggestions", "suggestions"):
        written = "SELECT list(DISTINCT text) FROM mentions WHERE mentions.gene = first.gene"
        first = f"(FROM {name} ORDER BY place LIMIT {EXAMPLES}) AS first"
        rows = results.rows(f"SELECT *, ({written}) AS written FROM {first} ORDER BY place")
        heads[name] = Head(rows, results.value(f"SELECT count(*) FROM {name}"))
        heads[f"likely_{name}"] = head(results, f"{name} WHERE probability >= {LIKELY}", size=0)
    return heads


def lead_rankings(results: Results) -> Rows:
    """The first genes for each phrase or list, with the number of genes ranked for it."""
    return results.rows(f"""
        SELECT query, count(*) AS genes, min_by(symbol, rank, {LEADERS}) AS symbols,
            count(*) OVER () AS queries
        FROM rankings GROUP BY query ORDER BY min(place) LIMIT {QUERIES}
    """)


def sum_tallies(results: Results) -> Rows:
    """The counts of all jobs, summed by stage, in the order of the files."""
    return results.rows("""
        SELECT stage, item, outcome, reason, sum(count) AS count FROM tallies
        GROUP BY ALL ORDER BY min(place)
    """)
