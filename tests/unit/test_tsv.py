import pyarrow as pa

from medsift.io.tsv import write_tsv


def test_no_cell_splits_a_row_or_becomes_a_formula(tmp_path):
    text = ["=SUM(A1)", "-LR", "a\tb\nc", 'the "G" box', "IL-2", None]
    table = pa.table({"text": text, "number": [-1.5, 1 / 3, float("nan"), 0, 2, None]})
    write_tsv(table, tmp_path / "out.tsv")

    assert (tmp_path / "out.tsv").read_text().splitlines() == [
        "text\tnumber",
        "'=SUM(A1)\t-1.5",
        "'-LR\t0.333333",
        "a b c\t",
        '"the ""G"" box"\t0',
        "IL-2\t2",
        "\t",
    ]
