"""What the compound experiment publishes, and whether this study runs it."""

COMPOUND_EXPERIMENT = expand(
    "results/compounds/{file}",
    file=["metrics.tsv", "claims.tsv", "predictions.parquet", "labelled_nouns.tsv"],
)
EXPERIMENT_TALLIES = ["results/accounting/compare_compound_models.parquet"]
if BATCHES:
    COMPOUND_EXPERIMENT.append("results/compounds/nouns.tsv")
    EXPERIMENT_TALLIES.append("results/accounting/map_nouns.parquet")

# On the bundled set the experiment says nothing about a corpus, so a corpus alone does not run it.
if IS_EXAMPLE or settings.compounds.model_dump(exclude_defaults=True):
    RESULTS += COMPOUND_EXPERIMENT
    TALLIES += EXPERIMENT_TALLIES
else:
    ON_REQUEST += COMPOUND_EXPERIMENT + EXPERIMENT_TALLIES
# Once it has been asked for in a folder, the report there goes on showing it.
EXPERIMENT_ASKED_FOR = Path("results/work/compounds/asked-for")


def asks_for_experiment():
    """Whether the `compounds` target adds it. Only an input function can see the targets."""
    is_target = workflow.dag_settings and "compounds" in workflow.dag_settings.targets
    return COMPOUND_EXPERIMENT[0] in ON_REQUEST and (is_target or EXPERIMENT_ASKED_FOR.exists())


def if_asked_for(files):
    """An input that is there only once the experiment has been asked for."""
    return lambda wildcards: files if asks_for_experiment() else []
