"""What a study asks of the gene stages, and the stops for targets that it cannot give."""


def labels_are_go():
    """Whether the labels are annotations to all of GO, and not a table of the user's classes."""
    from medsift.io.readers.gene_labels import LAYOUTS
    from medsift.io.readers.gene_tables import find_layout

    path = Path(locate(CATALOGUE.labels))
    if is_remote(CATALOGUE.labels):  # It may not have been fetched yet.
        return not {".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".parquet"} & set(path.suffixes)
    with one_message():
        return bool(find_layout(path, LAYOUTS))


def needs_classes(wildcards):
    if CATALOGUE.labels and not HAS_EXPERIMENT:
        fix = "List some GO ids there, or ask for the target `curation`, which needs none"
        stop("setting `genes.classes`", "this target needs it", fix)
    return []


def earlier_queue():
    if not CATALOGUE.since:
        return None
    path = Path(CATALOGUE.since).expanduser() / "genes/go_suggestions.parquet"
    if not path.is_file() or path.resolve() == Path(QUEUE[1]).resolve():
        problem = f"{CATALOGUE.since} is not an earlier run's results with GO suggestions"
        fix = "Copy results/ elsewhere after a run of `curation`, and name the copy"
        stop("setting `genes.since`", problem, fix)
    return str(path)


def needs_question(wildcards):
    if not HAS_RANKINGS:
        fix = "Add `genes.phrases` or `genes.lists` to the study, or ask for another target"
        stop("target `rankings`", "it needs a phrase or a list", fix)
    return STUDY
