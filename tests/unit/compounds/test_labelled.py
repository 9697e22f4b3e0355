import numpy as np
import pytest

from medsift.compounds.labelled import Example, Split, collect, make_splits, shrink, unseen_cases
from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.io.readers.compounds import read_compounds
from medsift.jobs.mining import load_examples

CLEAN = "modifier\thead\trelation\nlung\tabscess\tlocation|defect\nAIDS\tpatient\tperson\n"


@pytest.fixture
def load(tmp_path, mapper):
    def load(text, tally=None):
        (tmp_path / "table").write_text(text)
        tally = tally or Tally("")
        return collect(load_examples(tmp_path / "table", tally), mapper.normalise, tally)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "Mine\n\nNoun 1,Noun 2,Label\naids,Patients,person\n,,\nLUNG,abscesses,defect; location\n",
        "Label;Noun compound\nperson;AIDS  patients\nlocation;lung abscess\ndefect;Lung-abscess\n",
    ],
)
def test_tables_as_people_write_them(load, text):
    clean, other = load(CLEAN), load(text)
    assert (
        other.nouns.tolist() == clean.nouns.tolist() == [["aids", "patient"], ["lung", "abscess"]]
    )
    assert list(other.labels) == list(clean.labels) == ["person", "defect|location"]


def test_repeats_and_unlabelled_rows_are_counted(load):
    tally, more = Tally(""), "aids\tpatients\tPerson\nliver\ttumor\t\n\t\t\tto do\n"
    data = load(CLEAN.replace("relation", "relation\tnote") + more, tally)
    assert list(data.relations) == ["defect", "location", "person"]
    counts = {(item, reason or outcome): n for (item, outcome, reason), n in tally.counts.items()}
    assert counts == {
        ("rows of compounds", "read"): 5,
        ("rows of compounds", "kept"): 4,
        ("rows of compounds", "no compound"): 1,
        ("labelled compounds", "read"): 4,
        ("labelled compounds", "kept"): 2,
        ("labelled compounds", "merged with a repeat"): 1,
        ("labelled compounds", "no relation"): 1,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modifier,head\nlung,abscess\n", "no column for relation"),
        ("modifier,head,relation\n", "no labelled compound"),
        ("compound,relation\nlung,x\n", "fewer than two nouns: 'lung'"),
        ("compound,relation,split\na b,x,fold1\n", "has the split 'fold1'"),
        ("compound,relation,split\na b,x,train\n", "lacks a train or a test"),
        ("compound,relation,split\na b,x,train\nc d,x,test\ne f,x,\n", "some rows no split"),
    ],
)
def test_bad_tables(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_one_column_of_compounds(tmp_path):
    (tmp_path / "list").write_text("Compound\nT-cell Receptors\nbone marrow biopsy\nlung_cyst\n")
    expected = [("T-cell Receptors",), ("bone marrow biopsy",), ("lung", "cyst")]
    assert list(read_compounds(tmp_path / "list", Tally(""))) == expected


def test_a_given_split_is_the_only_one(load):
    data = load("compound,relation,Set\na b,x,Train\nc d,x,dev\ne f,x,TEST\n")
    [split] = make_splits(data, seeds=1)
    assert (split.name, list(split.train), list(split.test)) == ("given", [0], [2])


def test_splits_are_made_within_each_relation():
    sizes = {"a": 100, "b": 7, "c": 1}
    examples = [Example(name, str(n), [name], "") for name in sizes for n in range(sizes[name])]
    data = collect(examples, str, Tally(""))
    splits = list(make_splits(data, seeds=3))
    for split in splits:
        expected = {"50-50": [50, 4, 1], "5-95": [5, 1, 1]}[split.name]
        assert list(data.targets[split.train].sum(axis=0)) == expected
        assert sorted([*split.train, *split.test]) == list(range(108))
    assert len({split.train.tobytes() for split in splits}) == 6
    small, medium, large = (set(part.train) for part in shrink(splits[0], data))
    assert small < medium < large < set(splits[0].train)


def test_unseen_cases():
    nouns = np.array([["a", "b"], ["b", "a"], ["x", "b"], ["a", "x"], ["x", "y"]], object)
    cases = unseen_cases(nouns, Split("", 0, np.array([0]), np.arange(1, 5)))
    assert list(cases) == ["neither", "first", "second", "both"]
