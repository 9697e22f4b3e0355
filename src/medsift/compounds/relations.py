"""Says what a compound means: its relation at each level, and a paraphrase."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.compounds.bracketing import bundled_bracketer, split_units
from medsift.compounds.classifier import RelationClassifier
from medsift.compounds.features import head_words
from medsift.core.arrays import among

COLUMNS = [
    *("compound", "bracketing", "modifier", "head"),
    *("relation", "probability", "paraphrase", "parts"),
]
DIGITS = 3
SAME_SCHEME = 0.7  # The share of a set's relations that must have the bundled set's names.


class Relation(NamedTuple):
    """A is the modifier and B the head."""

    definition: str
    example: str
    wording: str
    other_wordings: Mapping[str, str] = {}  # Each with the head words that take it.


RELATIONS = {
    "subtype": Relation(
        "The first part says which kind of thing it is, or names it.",
        "mast cell",
        "A B, a kind of B",
        {
            "B for A": "receptor channel transporter pump carrier ligand",
            "B of A": "type subtype class family subfamily superfamily form isoform variant "
            "species genus strain cultivar variety genotype derivative analog analogue homolog "
            "homologue mutant allele line lineage member category ecotype accession",
            "B that acts on A": "kinase dehydrogenase oxidase reductase transferase hydrolase "
            "phosphatase peroxidase hydroxylase decarboxylase lyase ligase isomerase deacetylase",
            "B that makes A": "synthase synthetase polymerase",
        },
    ),
    "activity": Relation(
        "Something that the first part does, or a natural process that it goes through.",
        "platelet aggregation",
        "B of A",
        {"B by A": "signaling signalling", "B with A": "interaction"},
    ),
    "produces": Relation(
        "The gene, transcript or protein of the first part, or a substance that it makes.",
        "snake venom",
        "B of A",
        {"B for A": "gene mrna cdna transcript locus", "B made by A": "toxin venom product"},
    ),
    "cause": Relation("The first part brings it about.", "radiation injury", "B caused by A"),
    "characteristic": Relation(
        "A quality, state, structure or capacity of the first part.",
        "membrane fluidity",
        "B of A",
        {"B for A": "capacity ability potential affinity"},
    ),
    "defect": Relation(
        "A lack, fault or failure of the first part.",
        "iron deficiency",
        "B of A",
        {"B in A": "defect mutation deficit abnormality error"},
    ),
    "person-afflicted": Relation(
        "People who have or had the condition.",
        "asthma patient",
        "B with A",
        {"B of A": "survivor victim recipient case carrier"},
    ),
    "study-attribute": Relation(
        "A part of a study, such as a group, an outcome, its data or its analysis.",
        "trial endpoint",
        "B of A",
        {
            "B on A": "data dataset experiment",
            "B based on A": "model",
            "B defined by A": "group arm cohort subgroup",
            "B in A": "participant subject",
        },
    ),
    "procedure": Relation(
        "A test or examination that finds or examines the first part.",
        "liver biopsy",
        "B of A",
        {"B for A": "test assay marker biomarker screening screen probe testing staining"},
    ),
    "time-of": Relation(
        "A time, stage, duration or frequency of the first part.", "incubation period", "B of A"
    ),
    "measure": Relation(
        "An amount, level, size, rate or score of the first part.", "tumor volume", "B of A"
    ),
    "instrument": Relation(
        "It is done with the first part, or works by it.",
        "laser ablation",
        "B using A",
        {"B with A": "treatment therapy pretreatment stimulation anesthesia chemotherapy"},
    ),
    "object": Relation(
        "Someone or something does this to the first part.",
        "kidney transplantation",
        "B of A",
        {"B on A": "surgery operation"},
    ),
    "purpose": Relation(
        "A thing, service or treatment that is meant for the first part, or against it.",
        "measles vaccine",
        "B for A",
        {
            "B against A": "vaccine vaccination antibody antiserum protection defense defence",
            "B of A": "prevention management control treatment",
        },
    ),
    "topic": Relation(
        "Information, teaching, opinion or a field of work about the first part.",
        "nutrition education",
        "B about A",
        {"B of A": "study history knowledge theory review report record map", "B on A": "research"},
    ),
    "location": Relation(
        "It is in, on or at the first part, or is taken from there.",
        "lung macrophage",
        "B in A",
        {
            "B of A": "surface wall membrane region domain site promoter tip layer tissue cell "
            "leaf root seed fruit liver brain heart kidney muscle subunit terminus genome",
            "B from A": "sample specimen extract isolate",
        },
    ),
    "material": Relation(
        "It is made of the first part.",
        "collagen fiber",
        "B made of A",
        {"B of A": "population community solution sample extract pool cluster set library"},
    ),
    "other": Relation(
        "A true compound that fits no other relation.",
        "protease inhibitor",
        "B of A",
        {
            "B to A": "resistance response exposure tolerance sensitivity susceptibility "
            "adaptation insensitivity responsiveness allergy addiction adherence access",
            "B in A": "change increase decrease difference reduction variation gain decline shift",
            "B for A": "factor requirement demand preference",
            "B on A": "dependence",
        },
    ),
    "wrong-parse": Relation(
        "No compound: one word is not a noun here, or the words do not belong together.",
        "mice lack",
        "A B",
    ),
}
_UNKNOWN = Relation("", "", "B related to A")


def _defined(relations: Sequence[str]) -> list[str]:
    """Those that are the bundled set's. Another scheme may share a few names and mean otherwise."""
    shared = [name for name in relations if name.lower() in RELATIONS]
    return shared if len(shared) >= SAME_SCHEME * len(relations) else []


def definitions(relations: Sequence[str]) -> pa.Table:
    """What each of a model's relations means, where that is known."""
    found = {name: RELATIONS[name.lower()] for name in _defined(relations)}
    rows = [
        {"relation": name, "definition": each.definition, "example": each.example}
        for name, each in found.items()
    ]
    names = ("relation", "definition", "example")
    return pa.Table.from_pylist(rows, pa.schema(dict.fromkeys(names, pa.string())))


def parse(compounds: Sequence[Sequence[str]]) -> pa.RecordBatch:
    """Brackets compounds that come with no sentence: each is one text, or a modifier and a head."""
    rows = [[" ".join(text.split()) for text in row] for row in compounds]
    whole = np.array([len(row) == 1 for row in rows], bool)
    texts = pa.array([row[0] for row in rows if len(row) == 1], pa.string())
    given = pa.array([row for row in rows if len(row) > 1], pa.list_(pa.string()))
    order = np.argsort(np.argsort(~whole, kind="stable"))
    return bundled_bracketer().bracket(pa.concat_arrays([split_units(texts), given]).take(order))


def interpret(compounds: pa.RecordBatch, classifier: RelationClassifier) -> pa.RecordBatch:
    """Takes what `Bracketer.bracket` gives, and puts the rest of COLUMNS in place of `levels`."""
    offsets = compounds["levels"].offsets.to_numpy()
    top = offsets[:-1] - offsets[0]
    modifiers, heads = compounds["levels"].flatten().flatten()
    relations, chances = classifier.classify(modifiers, heads)
    is_defined = among(relations, _defined(classifier.relations_))
    said = paraphrases(modifiers, heads, pc.if_else(is_defined, relations, ""))

    inner = np.ones(len(said), bool)
    inner[top] = False
    parts = pc.binary_join_element_wise(modifiers, " ", heads, ": ", said, " (", relations, ")", "")
    inner_offsets = offsets - offsets[0] - np.arange(len(offsets))
    columns = dict(zip(compounds.schema.names, compounds.columns, strict=True)) | {
        "relation": relations.take(top),
        "probability": pa.array(chances[top].astype(float).round(DIGITS)),
        "paraphrase": said.take(top),
        "parts": pc.binary_join(pa.ListArray.from_arrays(inner_offsets, parts.filter(inner)), "; "),
    }
    del columns["levels"]
    return pa.record_batch({name: columns[name] for name in (*COLUMNS, *columns)})


def paraphrases(
    modifiers: pa.StringArray, heads: pa.StringArray, relations: pa.StringArray
) -> pa.StringArray:
    """Each pair in plain words: "risk of lung cancer"."""
    distinct = pc.dictionary_encode(heads)
    words = head_words(pc.utf8_lower(distinct.dictionary)).take(distinct.indices)
    rows = zip(*(each.to_pylist() for each in (modifiers, heads, relations, words)), strict=True)
    said = (_wording(relation, word).format(a, b) for a, b, relation, word in rows)
    return pa.array(said, pa.string())


@cache
def _wording(relation: str, head_word: str) -> str:
    known = RELATIONS.get(relation.lower(), _UNKNOWN)
    others = (each for each, heads in known.other_wordings.items() if head_word in heads.split())
    wording = next(others, known.wording)
    return wording.replace("A", "{0}").replace("B", "{1}")
