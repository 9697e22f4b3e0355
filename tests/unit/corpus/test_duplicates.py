import random

import pytest

from medsift.core.accounting import Tally
from medsift.io import same_paper
from medsift.io.duplicates import Duplicates, Survivors
from medsift.io.readers.record import Record, record_table

TITLE = "Tubular injury and the failing kidney."
TEXT = "Injury to the renal tubules came before kidney failure in every one of forty mice."
OTHER = "Alveolar macrophages clear surfactant from the lung."


def paper(name, title=TITLE, abstract=TEXT, year=2020, **fields):
    pmid = name if isinstance(name, int) else 0
    return Record(str(name), title, abstract, year, pmid=pmid, **fields)


def merge(*files, tally=None):
    shards = [
        record_table(records).append_column("file", [[f"{number}.ris"] * len(records)])
        for number, records in enumerate(files)
    ]
    found = Duplicates(lambda names: (shard.select(names) for shard in shards))
    found.count(tally or Tally(""))
    tables = map(Survivors.documents, found.survivors(), shards)
    return [(row["id"], row["abstract"]) for table in tables for row in table.to_pylist()]


@pytest.mark.parametrize(
    ("other", "abstract"),
    [
        (paper(7, abstract=""), TEXT),
        (paper(7, abstract=TEXT[:40]), TEXT),
        (paper("a", "[Translated]", "", 2019, doi="10.1/A"), TEXT),
        (paper("a", TITLE.upper().rstrip("."), TEXT.replace("forty", "40")), TEXT),
        (paper("a", f"{TITLE} [Tubuläre Schäden und Nierenversagen]"), TEXT),
        (paper("a", abstract=f"{TEXT} {OTHER}"), f"{TEXT} {OTHER}"),
        (paper("", abstract=""), TEXT),
        (paper("a", year=None), TEXT),
        (paper("7", "", year=None), TEXT),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_one_paper_keeps_its_pmid_and_its_fullest_text(other, abstract, order):
    assert merge(*[[paper(7, doi="10.1/a")], [other]][::order]) == [("7", abstract)]


@pytest.mark.parametrize(
    "records",
    [
        [paper(7, doi="10.1/a"), paper(8, doi="10.1/a")],
        [paper("a", doi="10.1/preprint"), paper("b", doi="10.1/article")],
        [paper("a"), paper("b", abstract=OTHER)],
        [paper("a"), paper("b", year=2021)],
        [paper("a", year=None), paper("b", year=None)],
        [paper("a", "Editorial", ""), paper("b", "Editorial", "")],
        [paper("", "Editorial", ""), paper("", "Editorial", "", 2021)],
        [paper("a"), paper("b", abstract=OTHER), paper("c", abstract="")],
        [paper("10.1/s", f"Poster {n}", "", doi="10.1/s") for n in range(6)],
        [paper("1"), paper("1", "", OTHER, None)],
        [paper("a", abstract=""), paper("b", abstract="")],
    ],
    ids=[
        *("two PMIDs", "two DOIs", "two abstracts", "two years", "own ids with no year"),
        *("a common title", "no id", "a title that fits two", "a conference", "joined exports"),
        "two letters",
    ],
)
def test_different_papers_stay_apart_under_different_ids(records):
    assert len(dict(merge(records))) == len(records)


def test_a_record_with_no_pmid_never_joins_two_pmids():
    files = [paper(7, doi="10.1/a")], [paper(8)], [paper("a", doi="10.1/a")]
    assert sorted(dict(merge(*files))) == ["7", "8"]


def test_a_bare_title_finds_its_year_in_any_copy():
    files = [paper("a", year=None)], [paper(7)], [paper("b", abstract="")]
    assert merge(*files) == [("7", TEXT)]


def test_pubmeds_revision_wins_even_if_shorter():
    old, new = (paper(7, abstract=text, from_pubmed=True) for text in (TEXT, "Short."))
    assert merge([old], [new]) == [("7", "Short.")]


def test_another_databases_copy_does_not_bring_back_a_retracted_paper():
    assert merge([paper(7, retracted=True)], [paper("a", abstract=f"{TEXT} {OTHER}")]) == []


def test_a_new_name_is_no_other_documents_id():
    found = merge([paper("a"), paper("1:a", "B", "Two.")], [paper("a", "C", "Three.")])
    assert [name for name, _ in found] == ["a", "1:a", "1:a:2"]


def test_thousands_of_editorials_take_a_bounded_number_of_comparisons_each(monkeypatch):
    calls = []
    monkeypatch.setattr(same_paper, "_compatible", lambda *pair: calls.append(pair) or True)
    editorials = [paper(f"e{n}", "Editorial", f"On matter {n}.") for n in range(3000)]
    copies = [record._replace(id=f"copy of {record.id}") for record in editorials]
    assert len(merge(editorials, copies)) == 3000
    assert len(calls) < 2 * 3000


@pytest.mark.parametrize("seed", range(5))
def test_copies_that_each_lack_something_give_every_paper_once(seed):
    draw = random.Random(seed)
    texts = {n: " ".join(f"w{draw.randrange(999)}" for _ in range(20)) for n in range(101, 141)}
    files = [[paper(n, f"{TITLE} {n}", text, doi=f"10.1/{n}") for n, text in texts.items()]]
    for _ in range(4):
        copies = [
            paper(
                draw.choice([n, "", f"row{row}"]),
                f"{TITLE} {n}",
                draw.choice([texts[n], texts[n][:45], ""]),
                doi=draw.choice([f"10.1/{n}", ""]),
            )
            for row, n in enumerate(draw.sample(sorted(texts), 25))
        ]
        files.insert(draw.randint(0, len(files)), copies)
    tally = Tally("")
    assert sorted(merge(*files, tally=tally)) == [(str(n), text) for n, text in texts.items()]
    assert (tally.counts["records", "read", ""], tally.counts["records", "kept", ""]) == (140, 40)
