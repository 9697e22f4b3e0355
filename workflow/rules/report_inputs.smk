"""Which of the study's tables the report and the explorer read.

Both read SHOWN. Only the report reads SCORES, and only the explorer DETAILS.
"""


def published(**paths):
    """Those of these results that the study makes, by their names in medsift/report/tables.py."""
    return {name: f"results/{path}" for name, path in paths.items() if f"results/{path}" in RESULTS}


SHOWN = published(
    corpus="corpus.parquet",
    duplicates="duplicates.parquet",
    terms="terms/terms.parquet",
    concepts="concepts.parquet",
    spans="annotations.parquet",
    mentions="genes/mentions.parquet",
    suggestions="genes/suggestions.parquet",
    go_suggestions="genes/go_suggestions.parquet",
    rankings="genes/rankings.parquet",
    compounds="compounds/relations.parquet",
    definitions="compounds/definitions.parquet",
)
if "mentions" in SHOWN:
    SHOWN["gene_names"] = "results/work/genes/names.parquet"
    SHOWN["classes"] = "results/work/genes/classes.parquet"

SCORES = published(
    gene_metrics="genes/metrics.tsv",
    gene_claims="genes/claims.tsv",
    compound_metrics="compounds/metrics.tsv",
    compound_claims="compounds/claims.tsv",
)
# These small tables also go into `snakemake --report`.
for key, path in SCORES.items():
    SCORES[key] = report(
        path,
        caption=f"../report/{key}.rst",
        category="Tables",
        labels=dict(zip(("experiment", "table"), key.split("_"))),
    )
for table in ("metrics", "claims"):
    SCORES.setdefault(f"compound_{table}", if_asked_for(f"results/compounds/{table}.tsv"))
SCORES |= published(
    gene_curves="genes/curves.parquet",
    dated_test="genes/dated_test.parquet",
    unused_names="genes/unused_names.tsv",
)

DETAILS = published(
    acronyms="terms/acronyms.parquet",
    aliases="genes/aliases.parquet",
    telling_terms="genes/telling_terms.parquet",
)
if "terms" in SHOWN:
    DETAILS["occurrences"] = TERM_SPANS
if "compounds" in SHOWN and not settings.compounds.predict:
    DETAILS["occurrences"] = [*TERM_SPANS, "results/work/compounds/spans.parquet"]
if "concepts" in SHOWN:
    DETAILS |= {"mesh": MESH, "mesh_index": MESH_INDEX, "ontology_index": ONTOLOGY_INDEX}
if "mentions" in SHOWN:
    DETAILS["gene_annotations"] = "results/work/genes/annotations.parquet"
    DETAILS["ontology"] = "results/work/genes/ontology.parquet"
if "go_suggestions" in SHOWN:
    DETAILS["decisions"] = "results/work/genes/decisions.parquet"
