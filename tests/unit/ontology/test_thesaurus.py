import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.mesh import Descriptor, descriptor_table, descriptors_only
from medsift.ontology.graph import Ontology, tree_parents
from medsift.ontology.thesaurus import Thesaurus, bundled_mesh

MESH = descriptor_table(
    [
        Descriptor("D1", "Lung Diseases", [], ["C08"]),
        Descriptor("D2", "Asthma, Bronchial", ["Wheeze"], ["C08.1", "C20.1"], "M1", ["M2"]),
        Descriptor("D3", "Immune Diseases", [], ["C20"]),
        Descriptor("D4", "Status Asthmaticus", [], ["C08.1.5"]),
        Descriptor("C1", "Zorb syndrome", ["wheeze"], [], mapped_to=["D2"]),
    ]
)


@pytest.mark.parametrize(
    ("name", "record", "kind"),
    [
        ("Arabidopsis thaliana", "D017360", "organism"),
        ("acute respiratory distress syndrome", "D012128", "disease"),
        ("Carcinoma, Basal Cell", "D002280", "disease"),
        ("cancer of the breast", "D001943", "disease"),
        ("quality of life", "D011788", "other"),
        ("NF-κB", "D016328", "protein"),
        ("cats", "D002415", "organism"),
        ("water", "D014867", "substance"),
        ("genes", "D005796", "substance"),
        ("food", "D005502", "substance"),
        ("mothers", "D009035", "group"),
        ("cities", "D002947", "place"),
        ("mortality", "D009026", "finding"),
        ("blood pressure", "D001794", "finding"),
        ("machine learning", "D000069550", "procedure"),
        ("binding sites", "D001665", "other"),
        ("neutral insulin", "C000006", "protein"),
        ("bevonium", "C000002", "chemical"),
        ("CAT", None, None),
        ("cycling", None, None),
        ("", None, None),
    ],
)
def test_bundled_names(name, record, kind):
    row = bundled_mesh().link(pa.array([name])).to_pylist()[0]
    assert (row["id"], row["type"]) == (record, kind)


def test_the_bundled_index_is_whole_and_agrees_with_the_normaliser():
    """After a change to the normaliser, run tools/build_mesh.py."""
    mesh, descriptors = bundled_mesh(), pq.read_table(BUNDLED_MESH)
    assert np.count_nonzero(mesh.concepts["preferred"]) == 30_764 + 323_304
    assert len(descriptors) + len(descriptors["entry_terms"].combine_chunks().values) > 263_000
    names = descriptors["entry_terms"].combine_chunks().values[::10]
    assert (mesh.find(names) >= 0).all()


def test_a_thesaurus_keeps_concepts_and_survives_saving(tmp_path):
    Thesaurus.of_mesh(MESH).save(tmp_path / "index")
    names = pa.array(["bronchial asthma", "wheezes", "Zorb Syndrome"])
    found = Thesaurus.load(tmp_path / "index").link(names).to_pydict()
    assert found["id"] == ["D2", "D2", "C1"]
    assert found["concept"] == ["M1", "M2", ""]
    assert found["preferred"] == [True, False, True]
    assert found["parents"] == [["D1", "D3"], ["D1", "D3"], ["D2"]]
    assert found["type"] == ["disease"] * 3


def test_the_graph_follows_every_tree_number():
    descriptors = descriptors_only(MESH)
    graph = Ontology(pa.table({"term": descriptors["id"], "parents": tree_parents(descriptors)}))
    assert graph.ancestors("D4") == {"D1", "D2", "D3", "D4"}
    assert graph.descendants("D3") == {"D2", "D3", "D4"}
