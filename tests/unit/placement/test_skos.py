import pyarrow as pa
import pyarrow.parquet as pq
from rdflib import RDF, SKOS, Graph, Literal, Namespace

from medsift.jobs.skos import export_terms
from medsift.ontology.thesaurus import BUNDLED_INDEX

MESH = Namespace("http://id.nlm.nih.gov/mesh/")
COLUMNS = ["term", "variants", "mesh", "broader", "example"]


def exported(folder, *rows):
    schema = pa.schema(dict.fromkeys(COLUMNS, pa.string()))
    table = pa.Table.from_pylist([dict(zip(COLUMNS, row, strict=True)) for row in rows], schema)
    pq.write_table(table, folder / "terms.parquet")
    export_terms(folder / "terms.parquet", BUNDLED_INDEX, folder / "terms.ttl")
    return Graph().parse(folder / "terms.ttl")


def values(graph, term, relation):
    [concept] = graph.subjects(SKOS.prefLabel, Literal(term, "en"))
    return set(map(str, graph.objects(concept, relation)))


def test_labels_matches_and_parents_are_read_back(tmp_path):
    graph = exported(
        tmp_path,
        ("heart attack", "heart attack|heart attacks|MI", "D009203", "", "It was a heart attack."),
        ("lung cancer", "", "D008175", "", ""),
        ("silent infarct", "", "", "D009203|D007238", ""),
    )
    assert values(graph, "heart attack", SKOS.altLabel) == {"heart attacks", "MI"}
    assert values(graph, "heart attack", SKOS.exactMatch) == {str(MESH.D009203)}
    assert values(graph, "heart attack", SKOS.example) == {"It was a heart attack."}
    # It is a narrower concept of Lung Neoplasms.
    assert values(graph, "lung cancer", SKOS.closeMatch) == {str(MESH.D008175)}
    assert values(graph, "lung cancer", SKOS.exactMatch).pop().startswith(f"{MESH}M")
    for relation in (SKOS.broader, SKOS.broadMatch):
        assert values(graph, "silent infarct", relation) == {f"{MESH}D009203", f"{MESH}D007238"}
    assert not values(graph, "silent infarct", SKOS.exactMatch)


def test_any_text_stays_text(tmp_path):
    terms = ['a "b" \\', "a> . <b", "TNF-α 50%", "a b", "a%20b", "a_b", "=1+1"]
    graph = exported(tmp_path, *((term, "", "", "Own Heading", term + "\nx") for term in terms))
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == len(terms)
    for term in terms:
        assert values(graph, term, SKOS.example) == {term + " x"}
        assert values(graph, term, SKOS.broader) == {"urn:medsift:mesh:Own%20Heading"}


def test_no_terms_give_an_empty_scheme(tmp_path):
    assert set(exported(tmp_path).objects(None, RDF.type)) == {SKOS.ConceptScheme}
