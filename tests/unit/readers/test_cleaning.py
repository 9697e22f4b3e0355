import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medsift.io.readers.record import bare_headings, year_in
from medsift.text.cleaning import clean_abstracts, clean_titles, plain_text, prose


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Ca<sup>2+</sup> and H<sub>2</sub>O in <i>E. coli</i>", "Ca2+ and H2O in E. coli"),
        ("<I>cop1</I>-4 <span class='x'>seeds</span>", "cop1-4 seeds"),
        ("&lt;i&gt;Zea&lt;/i&gt; &amp;amp; NF-&kappa;B&#x2013;p65", "Zea & NF-κB–p65"),
        ('<math xmlns="x"> <msub><mi>T</mi> <mn>2</mn></msub> </math> maps', "T2 maps"),
        ("<mml:math><mml:mn>5</mml:mn> <mml:mspace/> <mml:mi>ms</mml:mi></mml:math>", "5 ms"),
        ("<h4>Aim</h4>To test<h4>Result</h4><p>It held</p>", "To test\nIt held"),
        ("10\xa0mg  of\tphos\xadphate\u2009", "10 mg of phosphate"),
        ("Mu\u0308ller", "Müller"),
        ("wrapped in\nArabidopsis roots.\nNext part", "wrapped in Arabidopsis roots.\nNext part"),
    ],
)
def test_markup_goes_and_no_space_is_added(written, plain):
    assert plain_text(written) == plain


@pytest.mark.parametrize(
    "text",
    ["p < 0.05 and n > 3", "a<b and c>d", "stem<root, leaf>stem", "x <or= 4", "R&D; &notaword;"],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("abstract", "sections"),
    [
        ("BACKGROUND: One. METHODS AND RESULTS: Two. CONCLUSION: Three.", "One.\nTwo.\nThree."),
        ("Aims: One. Materials and methods: Two.", "One.\nTwo."),
        ("One. MAIN OUTCOME MEASURE(S): Two.", "One.\nTwo."),
        ("SETTING: A rural ICU PARTICIPANTS: Adults.", "A rural ICU\nAdults."),
        ("AIM: One. ODD HEADING: Two. RESULTS: Three.", "One.\nTwo.\nThree."),
        ("One. Copyright © 2020 Some Press Ltd. All rights reserved.", "One."),
        ("One. © The Author(s) 2021.", "One."),
        ("One. (c) 2005 Some Press, Inc.", "One."),
        ("One This article is protected by copyright. All rights reserved.", "One"),
        ("It held © 2020 Some Press. All rights reserved.", "It held"),
        ("One. (Author/RT)", "One."),
        ("One.(ABSTRACT TRUNCATED AT 250 WORDS)", "One."),
    ],
)
def test_labels_and_copyright_lines_go(abstract, sections):
    assert prose(abstract) == sections


@pytest.mark.parametrize(
    "abstract",
    [
        "NADPH: protochlorophyllide oxidoreductase needs light.",
        "We drew two conclusions: both were wrong.",
        "The results showed that: roots grew.",
        "We used the Scale © 2005 Mapi Trust. Scores rose when patients were given more rest.",
        "It had these arms. (c) 2000 patients got neither.",
        "The Mood Scale (MS)© was used. Copyright law limits its use.",
    ],
)
def test_prose_that_resembles_them_stays(abstract):
    assert prose(abstract) == abstract


PIECES = ["AIM:", "Results:", "word", "Word", ".", ":", "©", "<i>", "<", "&lt;", "\n", " ", "\t"]


TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_any_text_becomes_trimmed_lines(text):
    title, abstract = clean_titles([text])[0].as_py(), clean_abstracts([text])[0].as_py()
    assert title == " ".join(title.split())
    assert all(line == " ".join(line.split()) for line in abstract.split("\n"))
    assert "\n\n" not in abstract


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(TEXTS, min_size=20, max_size=30))
def test_a_column_is_cleaned_as_each_of_its_texts_is(texts):
    assert clean_abstracts(texts).to_pylist() == [prose(plain_text(text)) for text in texts]


def test_no_character_that_needs_cleaning_passes_for_plain():
    texts = [f"a{chr(code)}b" for code in range(0x3100)]
    assert clean_abstracts(texts).to_pylist() == list(map(plain_text, texts))


@pytest.mark.parametrize(
    ("date", "year"),
    [("Winter 1998-1999", 1998), ("03/02/2011", 2011), ("20190403", 2019), ("unknown", None)],
)
def test_year(date, year):
    assert year_in(date) == year


def test_headings_lose_ids_stars_and_qualifiers():
    written = ["*Liver/enzymology/*pathology", " D000818:Animals", "Liver", "Aged, 80 and over"]
    assert bare_headings(written) == ["Liver", "Animals", "Aged, 80 and over"]


def test_labels_glued_to_their_text():
    glued = "OBJECTIVESurgery helps.METHODSAll took part (n = 5).CONCLUSIONSBGC is safe."
    assert prose(glued) == "Surgery helps.\nAll took part (n = 5).\nBGC is safe."
