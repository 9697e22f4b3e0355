import pandas as pd

from support.running import snakemake


def test_the_examples_queue_opens_with_terms_that_their_sentences_state(tmp_path):
    snakemake(tmp_path, "results/genes/go_suggestions.parquet")
    queue = pd.read_parquet(tmp_path / "results/genes/go_suggestions.parquet")
    assert all(it.name.replace(" ion ", " ") in it.sentence for it in queue[:5].itertuples())
    best = queue[queue.symbol == "XVV9"].iloc[0]
    assert "iron transport and reduced protein stability" in best.sentence
    assert best["name"] == "iron ion transport"
