"""The singulars of English, Latin and Greek nouns."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.text.rewriting import Endings, ends_with

_UNCHANGED = r"""
    ss | us | is | ['’]s | \b[a-z]{0,2}s | \b[dfgr]as | \bfos | \byes
  | species | \bseries | caries | rabies | scabies | facies | herpes | diabetes | ascites | fa?eces
  | measles | mumps | rickets | shingles | menses | \blues | \btabes | forceps | [iy]ceps | \bnews
  | pancreas | \bbias | \batlas | \balias | canvas | biogas | erysipelas | psoas | stapes | hydrops
  | \blens | \bpons | \bmons | chaos | cosmos | asbestos | ethos | thalmos | pyrifos | \bodds
  | accumbens | deferens | \btrans | \bsars | \bmers | whereas | always | perhaps | thrips
  | genetics | omics | kinetics | dynamics | physics | ethics | mechanics | iatrics | obstetrics
  | (?:mathe|infor|kine|syste)matics | \boptics | politics | photonics | energetics | pa?edics
  | dontics
"""
_NAMES = r"""
    monas | myces | oides | \baedes | ixodes | anopheles | (?:py|cyt|rhiz|aer)ogenes | \bmays
  | sapiens | elegans | [bfr]icans | formans | mutans | ulans | festans | secans | glomerans
  | durans | natans | vorans | oxidans | [cft]iens | scens | patens | repens | fringens | \babies
  | aegilops | \bchagas | langerhans | achilles | \bkrebs | \bgibbs | \bstokes | \bbayes | \bwaals
  | \bwilms | \btexas | \bwales | \bthomas | \bevans | \bjones | \bwilliams | \bames | \bfuchs
"""
_IN_US = r"""
    nucle | nucleol | \bloc | \bfoc | fung | stimul | termin | bacill | cocc | bronch | alveol
  | glomerul | thromb | embol | calcul | vill | \buter | hippocamp | thalam | \bgyr | \bsulc
  | \bradi | menisc | \bcact | \bcall | \bna?ev | \btubul | canalicul | \bacin | \bram | \bpil
  | fascicul | collicul | \btars | \bhumer | \bthall | \basc | modul | annul | pulvin
"""
_IN_UM = r"""
    bacteri | \bmedi | (?:\b|anti)ser | \bov | \bsept | \batri | \bcili | flagell | theli | \bstrat
  | spectr | maxim | minim | optim | myceli | conidi | sporangi | primordi | inocul | diverticul
  | reticul | podi | syncyti | \bosti | \bca?ec | cerebell | \bsput | curricul | equilibri
  | consorti | symposi | \bquant | haustori | appressori | scleroti | sensill | clostridi
"""
# Listed, since most words in "-ae" are names: Poaceae, cerevisiae, influenzae.
_IN_A = r"""
    ul | ll | larv | alg | hyph | sequel | cistern | vertebr | crist | lacun | \bpup | \bset | fasci
  | mucos | aort | antenn | lamin | retin | placent | fimbri | petechi | \bstri | \bfoss | \bburs
  | amoeb | ameb | \bven | cercari | filari | mycorrhiz | caveol | conjunctiv | fenestr | cochle
  | medus
"""
_IN_IS = r"""
    lys | thes | gnos | \bcris | (?:\b|[^a]|[^l]a)stas | \boas | emphas | neuros | psychos
  | thrombos | anastomos | mitos | meios | symbios | mycos | dermatos | fibros | necros | scleros
  | ptos | cytos | zoonos | morphos | idos | keratos | ostos | [a-z]{3}ias | ectas | pares | \bax
  | \bpelv | yops | synops | stenos | \btest
"""
_WITH_ES = r"""
    ss | sh | ch | x | zz | tz | virus | f[oe]+tus | sinus | status | census | plexus | consensus
  | apparatus | \bbus | bonus | campus | \bfocus | bolus | \bgas | \bbias | \blens | atlas | \biris
  | pancreas | uterus | abortus | conceptus | meatus | octopus | surplus | callus
  | (?:tomat|potat|mosquit|ech|mang|embry|\bher|carg|volcan|\bzer|buffal|\bvet|torped)o
"""
_WITH_S = r"""
    \b(?:menu|emu|ski|kiwi) | \bache | [dhkr]ache | niche | cache | avalanche | impasse
  | \b[dlpt]ie | (?:calor|mov|cook|prair)ie | heptose
"""

_EXCEPTIONS = (
    (rf"(?:{_WITH_S})(s)", ""),
    (f"{_UNCHANGED} | {_NAMES}", ""),
    (r"(?:\b|wo|fisher|service|police|fire|sports|crafts|gentle)m(en)", "an"),
    (r"\b(?:dor)?[ml](ice)", "ouse"),
    (r"(?:\b|[erdt])f(eet)", "oot"),
    (r"t(eeth)", "ooth"),
    (r"\bg(eese)", "oose"),
    (r"child(ren) | \box(en)", ""),
    (r"(?:\bcal|\bhal|shel|sel|\bwol|\blea|\bloa|\bhoo|\bscar|dwar)(ves)", "f"),
    (r"(?:\bli|kni|wi)(ves)", "fe"),
    (r"\b(?:sub)?gen(era) | \bcorp(ora)", "us"),
    (r"\bfem(ora)", "ur"),
    (r"foram(ina)", "en"),
    (r"(?:\bstom|stigm|desm|[a-z]{2}om)a(ta)", ""),
    (r"(?:criteri|phenomen|mitochondri|gangli|\btax|spermatozo)(a)", "on"),
    (rf"(?:{_IN_UM})(a)", "um"),
    (rf"(?:{_IN_US})(i)", "us"),
    (rf"(?:{_IN_A})a(e)", ""),
    (r"(?:\bind|cort|vert|vort|\bap|simpl|cod)(ices)", "ex"),
    (r"(?:matr|append|hel|cerv|\bvar|forn|\bcal)(ices)", "ix"),
    (r"(?:menin|phalan|laryn|pharyn)(ges)", "x"),
    (r"(?:arthrit|vasculit|dermatit|hepatit|encephalit|epididym)(ides)", "is"),
    (rf"(?:{_IN_IS})(es)", "is"),
    (rf"(?:{_WITH_ES})(es)", ""),
    (r"(ies)", "y"),
)
_PLURALS = Endings(*_EXCEPTIONS, (r"[^\W\d](s)", ""))
_PLURAL_ENDS = ("s", "a", "i", "ae", "en", "ice", "eet", "eeth", "eese")


@lru_cache(maxsize=1 << 17)
def singular(word: str) -> str:
    """The singular of a noun, in the same case. Singular nouns come back unchanged."""
    if not word.endswith(_PLURAL_ENDS):
        return word  # Also words in capitals, since "AIDS" and "ROS" are no plurals.
    if word.endswith("s") and not word[-2:-1].islower():
        is_plural_symbol = len(word) > 2 and word[-2].isalnum() and not word[:-1].isdigit()
        return word[:-1] if is_plural_symbol else word
    lower = word.lower()
    base = _PLURALS.rewrite(lower)
    shared = max(size for size in range(len(base) + 1) if lower.startswith(base[:size]))
    return word[: len(word) - len(lower) + shared] + base[shared:]


def singulars(words: pa.StringArray) -> pa.StringArray:
    """`singular` of each word. Only the few that are exceptions are handled one by one."""
    lower = pc.ascii_lower(words)
    is_ascii = np.asarray(pc.string_is_ascii(words))  # RE2's word boundaries know only ASCII.
    exceptional = ends_with(lower, "|".join(end for end, _ in _EXCEPTIONS)) | ~is_ascii
    regular = ends_with(words, "[a-z]s") & ~exceptional
    unchanged = ends_with(words, "ss | sis | itis | ous")
    one_by_one = (exceptional | ends_with(words, "s")) & ~regular & ~unchanged
    rewritten = pa.array(map(singular, words.filter(one_by_one).to_pylist()), pa.string())
    result = pc.if_else(regular, pc.utf8_slice_codeunits(words, 0, -1), words)
    return pc.replace_with_mask(result, pa.array(one_by_one), rewritten)
