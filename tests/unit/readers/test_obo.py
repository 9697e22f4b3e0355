import pytest

from medsift.core.accounting import Tally
from medsift.io.readers.obo import read_obo


@pytest.fixture
def read(tmp_path):
    def read(content, tally=None):
        (tmp_path / "own.obo").write_text(content)
        return read_obo(tmp_path / "own.obo", tally)

    return read


@pytest.mark.parametrize(
    "trailer",
    [
        "",
        " ! a comment {with braces}",
        ' {source="MONDO:1"}',
        '{source="a}b ! c", is_inferred=true} ! comment',
        ' { http://example.org/a#b = "x" }',
        ' {oboInOwl:source="x"}',
    ],
)
def test_modifiers_and_comments_are_no_part_of_a_value(read, trailer):
    lines = ["id: X:1", "name: 2-{[a]b}acid", "is_a: X:2", "relationship: part_of X:3"]
    (term,) = read("[Term]\n" + "".join(f"{line}{trailer}\n" for line in lines))
    assert (term.term, term.name, term.parents) == ("X:1", "2-{[a]b}acid", ["X:2", "X:3"])


def test_every_stanza_is_counted(read):
    tally = Tally("")
    stanzas = ["id: X:1", "id: X:2\nis_obsolete: true", "name: lost"]
    read("".join(f"[Term]\n{it}\n\n" for it in stanzas) + "[Typedef]\nid: part_of\n", tally)
    assert {key[1:]: count for key, count in tally.counts.items()} == {
        ("read", ""): 3,
        ("kept", ""): 1,
        ("dropped", "obsolete"): 1,
        ("dropped", "no id"): 1,
    }
