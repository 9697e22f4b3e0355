"""Turns a shard of text into a table of the places where a gene may be named."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.context import LIST_LENGTH, Context, is_modified, siblings
from medsift.annotation.genes.forms import FAMILY, PHRASE, WORD, Form, Judge, Trust
from medsift.annotation.genes.organisms import owners_of
from medsift.annotation.genes.spans import atomise, find_spans, locate, outermost, widen_to_words
from medsift.text.tokens import Tokens


def find_candidates(tokens: Tokens, judge: Judge) -> pd.DataFrame:
    """A row per candidate in text order: its place, its `Form`, and what its context says.

    `cued` and `grouped` mean that the context suggests a gene or a family. `objection` is "" or
    the reason to refuse it at this place. `owner` is "" or the organism named before it.
    """
    atoms = atomise(tokens)
    spans = find_spans(atoms, judge.lexicon)
    words = widen_to_words(atoms, spans)
    parts = [(words.starts, spans.starts), spans, (spans.stops, words.stops)]
    found = _forms([atoms.text(*part) for part in parts], judge)
    kept = np.flatnonzero(found["key"] != "")
    kept = kept[outermost(spans.take(kept), found["trust"].to_numpy()[kept] >= Trust.FAIR)]
    found, spans, words = found.iloc[kept], spans.take(kept), words.take(kept)

    written, context = atoms.text(*spans), Context.of(atoms, words)
    objections = {FAMILY: found["plural"].to_numpy()} | context.objections(written)
    vague = found["doubt"].isin([PHRASE, FAMILY]).to_numpy()
    unsure = (found["doubt"] == PHRASE).to_numpy() & is_modified(atoms, words)
    unsure |= (found["doubt"] == WORD).to_numpy() & atoms.opens_sentence[words.starts]
    found = found.reset_index(drop=True).assign(
        **locate(atoms, spans.starts),
        start=atoms.start[words.starts],
        end=atoms.end(words.stops - 1),
        text=pd.Series(atoms.text(*words), dtype=str),
        trust=np.minimum(found["trust"].to_numpy(), np.where(unsure, Trust.SOME, Trust.HIGH)),
        owner=pd.Series(owners_of(context.left, judge.organisms), dtype=str),
        cued=(found["marked"].to_numpy() | context.suggests_gene(written)) & ~vague,
        grouped=found["plural"].to_numpy() | context.suggests_family(),
        objection=pd.Series(np.select(list(objections.values()), list(objections), ""), dtype=str),
    )
    heads = np.flatnonzero(context.may_have_siblings() & (found["trust"] >= Trust.SOME))
    lists = Context.of(atoms, words.take(heads), LIST_LENGTH).right
    further = _siblings(found.iloc[heads], written.take(heads), lists, judge)
    return pd.concat([found, further]).sort_index(kind="stable").reset_index(drop=True)


def _forms(parts: list[pa.StringArray], judge: Judge) -> pd.DataFrame:
    """Each distinct spelling is judged once."""
    distinct = pc.dictionary_encode(pc.binary_join_element_wise(*parts, "\t"))
    forms = [judge.form(*text.split("\t")) for text in distinct.dictionary.to_pylist()]
    table = pd.DataFrame(forms, columns=Form._fields).astype(Form.__annotations__)
    return table.take(distinct.indices.to_numpy())


def _siblings(
    heads: pd.DataFrame, written: pa.StringArray, lists: pa.StringArray, judge: Judge
) -> pd.DataFrame:
    """A candidate for each further name in a list such as PIN1/2, placed where its head is."""
    found = [
        (place, text, form)
        for place, pair in enumerate(zip(written.to_pylist(), lists.to_pylist(), strict=True))
        for name, text in siblings(*pair)
        if (form := judge.form("", name, "")).trust >= Trust.FAIR
    ]
    further = heads.iloc[[place for place, _, _ in found]].assign(
        text=[text for _, text, _ in found],
        end=lambda rows: rows["start"] + np.array([len(t) for _, t, _ in found], int),
        key=[form.key for _, _, form in found],
        trust=[form.trust for _, _, form in found],
    )
    return further.astype(heads.dtypes)
