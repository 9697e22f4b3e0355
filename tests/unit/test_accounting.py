import numpy as np
import pyarrow.parquet as pq

from medsift.core.accounting import SCHEMA, Tally


def test_what_is_read_is_what_is_kept_and_dropped(tmp_path):
    tally = Tally("read")
    tally.keep("records")
    tally.keep("records", np.int64(4))
    tally.drop("records", 2, "empty")
    tally.drop("records", 0, "never happened")
    tally.write(tmp_path / "tally")
    assert [tuple(row.values()) for row in pq.read_table(tmp_path / "tally").to_pylist()] == [
        ("read", "records", "read", "", 7),
        ("read", "records", "kept", "", 5),
        ("read", "records", "dropped", "empty", 2),
    ]


def test_an_empty_tally_has_the_same_columns(tmp_path):
    Tally("read").write(tmp_path / "tally")
    assert pq.read_table(tmp_path / "tally").equals(SCHEMA.empty_table())
