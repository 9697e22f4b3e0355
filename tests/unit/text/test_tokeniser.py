import random

import numpy as np
import pyarrow as pa
import pytest

from medsift.text.tokeniser import tokenise


def written(tokens):
    return tokens.words.take(tokens.word).to_pylist()


def sentences(tokens):
    return tokens.text(tokens.sentence_offsets[:-1], tokens.sentence_offsets[1:]).to_pylist()


NAMES = """
    IL-2 NF‐κB dose–response and/or PIN1/2 5'-UTR 3′ Ca2+ Ca2+-dependent Ca2+/calmodulin Ca(2+)
    Na(+)/H(+) [Ca(2+)](i) poly(A) poly(ADP-ribose) NAD(P)H 1,25(OH)2D3 [3H]thymidine (+)-catechin
    CD4+ CD4+CD25+ p53-/- p53+/- p53−/− cdc28Δ cdc28∆ PU.1 At1g01010.1 35S::GUS HLA-B*27 1,000 0.05
    .05 -97 1:100 N,N-dimethylformamide 2',3'-dideoxy O'Brien Sjögren °C
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_names_stay_whole(tokens_of, name):
    tokens = tokens_of(f"with {name} in ({name}), or {name}.")
    assert written(tokens) == ["with", name, "in", "(", name, ")", ",", "or", name, "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("95% (p<0.05)", "95 % ( p < 0.05 )"),
        ("n=12;10+/-2", "n = 12 ; 10 +/- 2"),
        ("Crohn's and Graves’ disease", "Crohn 's and Graves ’ disease"),
        ("T- and B-cell", "T- and B-cell"),
        ("interleukin (IL)-2", "interleukin ( IL ) -2"),
        ("necrosis factor(TNF) and factor(s)", "necrosis factor ( TNF ) and factor ( s )"),
        ("roots—not leaves--grew", "roots — not leaves -- grew"),
        ("5\u00a0mg\u2009daily\u200bdose\r\n", "5 mg daily dose"),
        ("RESULTS:Roots,leaves", "RESULTS : Roots , leaves"),
        ("E. coli, E.coli, et al., i.e. this", "E. coli , E. coli , et al. , i.e. this"),
    ],
)
def test_tokens(tokens_of, text, expected):
    assert written(tokens_of(text)) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "Roots grew. |Did leaves? |Yes!",
        "It killed E. coli (Fig. 2), i.e. Gram-negative cells, in A vs. B mice.",
        "Smith et al. (1995) agree with Jones et al. |They erred.",
        "It was lost. |p53 rose. |abi1 mutants wilted. |mRNA fell.",
        "Levels fell in cells.|The rest rose.",
        "They lacked vitamin D. |Patients recovered.",
        "Growth of E. Coli in Milk",
        "Rice (Oryza sativa L. cv. Nipponbare) and Zea mays L. were sown.",
        "Mice had 0.5 mg i.p. daily in the U.S. |The rest had none.",
        'He said "stop." |(It was late.) |We left.',
        "It rose by 5. |12 mice died.",
    ],
)
def test_sentences(tokens_of, text):
    expected = [sentence.strip() for sentence in text.split("|")]
    assert sentences(tokens_of(text.replace("|", ""))) == expected


def test_titles_and_lines_end_sentences():
    columns = (
        ["1", "2", "3"],
        ["Root growth", "", "Only a title"],
        ["cells grew\nin vitro", "", ""],
    )
    tokens = tokenise(*map(pa.array, columns))
    assert sentences(tokens) == ["Root growth", "cells grew", "in vitro", "Only a title"]
    assert tokens.lengths.tolist() == [6, 0, 3]


def test_no_documents(tokens_of):
    assert len(tokens_of()) == 0


def random_texts(count):
    pieces = [*"aBE1s.,.-+/()[]'\"%κ–\n\u00a0", *[" "] * 6, "The", "al", "cell", "Fig", "of"]
    generator = random.Random(0)
    return ["".join(generator.choices(pieces, k=generator.randrange(30))) for _ in range(count)]


def test_no_text_is_lost_and_words_are_distinct(tokens_of):
    texts = random_texts(3000)
    tokens = tokens_of(*texts)
    stops = np.cumsum(tokens.lengths)
    recovered = tokens.text(stops - tokens.lengths, stops).to_pylist()
    assert recovered == [" ".join(text.split()) for text in texts]
    assert len(tokens.words.unique()) == len(tokens.words)


def test_a_document_does_not_depend_on_its_neighbours(tokens_of):
    texts = random_texts(150)
    together, alone = tokens_of(*texts), [tokens_of(text) for text in texts]
    assert written(together) == [word for tokens in alone for word in written(tokens)]
    assert sentences(together) == [sentence for tokens in alone for sentence in sentences(tokens)]
