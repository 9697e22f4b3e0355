import pandas as pd
from bioc import biocxml, pubtator

import medsift
from support.running import EXAMPLE, snakemake

ONTOLOGY = "[Term]\nid: CL:1\nname: neuron\n\n[Term]\nid: X:2\nname: lipid storage\n"


def test_the_workflow_and_the_api_annotate_alike(tmp_path):
    (tmp_path / "own.obo").write_text(ONTOLOGY)
    corpus, names = str(EXAMPLE / "abstracts.xml.gz"), str(EXAMPLE / "genes.tsv")
    study = {"corpus": [corpus], "ontologies": ["own.obo"], "genes": {"names": names}}
    snakemake(tmp_path, "annotations", "pubtator", "bioc", "--cores", "1", study=study)
    results = tmp_path / "results"
    spans = pd.read_parquet(results / "annotations.parquet")
    documents = medsift.read_abstracts(corpus)
    again = medsift.annotate(documents, genes=names, ontologies=tmp_path / "own.obo")
    pd.testing.assert_frame_equal(spans, again)

    assert set(spans["kind"]) == {"term", "acronym", "concept", "gene"}
    texts = dict(
        zip(documents["id"], documents["title"] + " " + documents["abstract"], strict=True)
    )
    assert all(texts[it.document][it.start : it.end] == it.text for it in spans.itertuples())

    linked = spans[spans["kind"] == "concept"].groupby("id")["document"]
    concepts = pd.read_parquet(results / "concepts.parquet").set_index("id")
    assert concepts["mentions"].to_dict() == linked.size().to_dict()
    assert concepts["documents"].to_dict() == linked.nunique().to_dict()
    assert concepts.loc["CL:1", ["name", "type"]].tolist() == ["neuron", "anatomy"]

    exported = spans.loc[spans["kind"].isin(["concept", "gene"]), ["document", "text", "id"]]
    expected = list(exported.itertuples(index=False, name=None))
    with (results / "annotations.pubtator").open(encoding="utf-8") as file:
        read = [(it.pmid, it.text, it.id) for doc in pubtator.load(file) for it in doc.annotations]
    assert read == expected
    collection = biocxml.loads((results / "annotations.bioc.xml").read_text(encoding="utf-8"))
    assert expected == [
        (document.id, it.text, it.infons["identifier"])
        for document in collection.documents
        for passage in document.passages
        for it in passage.annotations
    ]
