import pyarrow as pa
import pytest

from medsift.text.inflections import positive_degree, verb_base
from medsift.text.lemmas import lemmatise
from medsift.text.plurals import singular, singulars
from medsift.text.spelling import americanise
from medsift.text.stems import stem
from medsift.text.tagger import tag


def check(function, table):
    """Each entry is "word>result", or a word that must come back unchanged."""
    entries = [entry.split(">") for entry in table.split()]
    assert {entry[0]: function(entry[0]) for entry in entries} == {
        entry[0]: entry[-1] for entry in entries
    }


PLURALS = """
    hepatocytes>hepatocyte kinases>kinase mitochondria>mitochondrion nuclei>nucleus mRNAs>mRNA
    Mice>Mouse T-cells>T-cell P450s>P450 NF-κBs>NF-κB antibodies>antibody viruses>virus
    analyses>analysis metastases>metastasis elastases>elastase diagnoses>diagnosis doses>dose
    bases>base genes>gene causes>cause values>value nurseries>nursery leaves>leaf valves>valve
    half-lives>half-life larvae>larva stomata>stoma antisera>antiserum matrices>matrix
    women>woman teeth>tooth children>child tomatoes>tomato toes>toe approaches>approach
    niches>niche headaches>headache complexes>complex stresses>stress calories>calorie
"""
NOT_PLURALS = """
    species pancreas meiosis herpes virus stress diabetes genomics Arabidopsis Pseudomonas elegans
    Saccharomyces cerevisiae influenzae Poaceae AIDS ROS Ras Fas Cs 1990s Crohn's specimen abdomen
    slice data plasma malaria coli s İs
"""


def test_singular():
    check(singular, PLURALS + NOT_PLURALS)


def test_singulars_match_singular():
    bases = (PLURALS + NOT_PLURALS).replace(">", " ").split()
    words = [start + base + end for base in bases for start in ("", "β", "X-") for end in ("", "s")]
    words += [*map(str.upper, words), *map(str.title, words), "", "menus"]
    assert singulars(pa.array(words)).to_pylist() == list(map(singular, words))


def test_a_singular_stays_as_it_is():
    check(singular, " ".join(entry.split(">")[1] for entry in PLURALS.split()))


def test_verb_base():
    check(
        verb_base,
        """
        was>be bound>bind underwent>undergo overgrown>overgrow binds>bind carries>carry
        expresses>express induced>induce up-regulated>up-regulate treated>treat created>create
        inhibited>inhibit elicited>elicit excited>excite occurred>occur added>add studied>study
        relied>rely studying>study controlled>control labelled>label filled>fill cloning>clone
        mimicked>mimic focused>focus developed>develop becoming>become genotyped>genotype
        needed>need exceed bring spread
        """,
    )


def test_positive_degree():
    check(positive_degree, "higher>high largest>large earlier>early bigger>big worse>bad further")


def test_american_spelling():
    check(
        lambda word: americanise(pa.array([word]))[0].as_py(),
        """
        tumours>tumors behavioural>behavioral haemoglobin>hemoglobin leukaemia>leukemia
        oesophageal>esophageal gastro-oesophageal>gastro-esophageal oestrogen>estrogen
        paediatric>pediatric anaesthetised>anesthetized foetal>fetal diarrhoea>diarrhea
        organisation>organization recognised>recognized analysed>analyzed fibres>fibers
        signalling>signaling sulphate>sulfate leucocyte>leukocyte homologue>homolog ageing>aging
        aerobic four hour exercise comprise promising precise noise otherwise analyses leucine
        gastroesophageal phytoestrogen angioedema coefficient controlled algae archaea expertise
        """,
    )


def test_lemmas_follow_the_tag(tokens_of):
    tokens = tag(tokens_of("The drug leaves larger leaves.", "LEAVES OF RATS", "Binding was lost"))
    lemmas = lemmatise(tokens)
    assert " ".join(lemmas.to_pylist()) == "the drug leave large leaf . leaf of rat binding be lose"
    assert len(lemmas.dictionary.unique()) == len(lemmas.dictionary)


@pytest.mark.parametrize(("word", "expected"), [("Generalizations", "gener"), ("dying", "dy")])
def test_stems_follow_the_original_algorithm(word, expected):
    assert stem(pa.array([word])).to_pylist() == [expected]
