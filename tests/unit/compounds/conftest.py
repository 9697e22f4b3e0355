import pyarrow.parquet as pq
import pytest

from medsift.compounds.mapping import NounMapper
from medsift.io.readers.mesh import Descriptor, descriptor_table
from medsift.ontology.thesaurus import Thesaurus

DESCRIPTORS = [
    ("Liver", "Livers", "A03.620"),
    ("Kidney", "", "A05.810.453"),
    ("Lung", "", "A04.411"),
    ("Brain", "", "A08.186.211"),
    ("Spleen", "", "A15.382 A10.549.700"),
    ("Proteins", "", "D12.776"),
    ("Antibodies", "", "D12.776.124"),
    ("T-Lymphocytes", "T-Cell", "A11.118.637"),
    ("Neoplasms", "Tumor", "C04"),
    ("Abscess", "", "C01.830.025"),
    ("Acquired Immunodeficiency Syndrome", "AIDS", "C01.221.250"),
    ("Receptors, Opioid", "Opioid Receptors", "D12.776.543.620"),
    ("Receptors, Dopamine", "Dopamine Receptors", "D12.776.543.300"),
    ("Sensory Receptor", "", "A08.675"),
    ("Femoral Nerve", "", "A08.800.720.250"),
    ("Optic Nerve", "", "A08.800.120.680"),
    ("Magnetic Resonance Imaging", "", "E01.370.350"),
    ("Weights and Measures", "", "E05.978"),
    ("Sea Level", "", "G16.500"),
    ("Patients", "", "M01.643"),
    ("Female", "", ""),
    *(
        (f"{organ}ectomy", "", f"E04.{number}")
        for number, organ in enumerate(["Gastr", "Col", "Mast", "Lob", "Nephr", "Append"], 100)
    ),
]


@pytest.fixture(scope="session")
def small_mesh(tmp_path_factory):
    """The table of descriptors, and the index of their names."""
    path = tmp_path_factory.mktemp("mesh") / "mesh.parquet"
    rows = (Descriptor("", name, [term], numbers.split()) for name, term, numbers in DESCRIPTORS)
    table = descriptor_table(rows)
    pq.write_table(table, path)
    Thesaurus.of_mesh(table).save(path.with_suffix(".index"))
    return path, path.with_suffix(".index")


@pytest.fixture(scope="session")
def mapper(small_mesh):
    acronyms = {"mri": "magnetic resonance imaging", "rln": "recurrent laryngeal nerves"}
    return NounMapper(pq.read_table(small_mesh[0]), Thesaurus.load(small_mesh[1]), acronyms)
