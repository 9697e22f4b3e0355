"""The singulars of English, Latin and Greek nouns."""

from functools import lru_cache

from medsift.text.rewriting import Endings

_UNCHANGED = r"""
    ss | sis | itis | [^u]us | uus | ['’]s | \b[a-z]?[a-z]?s | [^aeiouy]is
  | species | series | caries | rabies | scabies | facies | herpes | diabetes | ascites | fa?eces
  | measles | mumps | rickets | shingles | menses | lues | \btabes | forceps | [bi]ceps | \bnews
  | pancreas | \bbias | \batlas | \balias | canvas | biogas | erysipelas | monas | \b[dfgr]as
  | \blens | \bpons | \bmons | \bfos | chaos | cosmos | asbestos | ethos | thalmos | pyrifos
  | myces | [io][dt]oides | bacteroides | aedes | ixodes | anopheles | pyogenes | cytogenes
  | sapiens | elegans | [rc]icans | formans | mutans | [cuf]iens | scens | patens | accumbens
  | deferens | \bmays | \btrans | \baids | \bsars | \bmers | whereas | always | perhaps
  | genetics | omics | kinetics | dynamics | physics | ethics | mechanics | matics | iatrics
  | obstetrics | \boptics | politics | photonics | energetics | orthopa?edics | dontics
"""
_IN_US = r"""
    nucle | nucleol | \bloc | \bfoc | fung | stimul | termin | bacill | cocc | bronch | alveol
  | glomerul | thromb | embol | calcul | vill | \buter | hippocamp | thalam | \bgyr | \bsulc
  | \bradi | menisc | \bcact | \bcall | \bna?ev | \btubul | canalicul | \bacin | \bram
  | fascicul | collicul | \btars | \bhumer | \bstyl | \bthall | \basc | cumul | modul | annul
"""
_IN_UM = r"""
    bacteri | \bmedi | \bser | \bov | \bsept | \batri | \bcili | flagell | theli | \bstrat
  | spectr | maxim | minim | optim | myceli | conidi | sporangi | primordi | inocul | diverticul
  | reticul | podi | syncyti | \bosti | \bcec | cerebell | \bsput | curricul | equilibri
  | consorti | symposi | \bquant | haustori | appressori | scleroti | sensill | clostridi | \bcrani
"""
_IN_IS = r"""
    lys | thes | gnos | \bcris | stas | \boas | emphas | neuros | psychos | stenos
  | thrombos | anastomos | mitos | meios | symbios | mycos | dermatos | fibros | necros | scleros
  | ptos | cytos | zoonos | morphos | idos | keratos | ostos | [a-z]{3}ias | ectas
  | genes(?<=[a-z]{3}genes) | pares | \btest | \bax | \bpelv
"""

_PLURALS = Endings(
    (r"\b(?:menu|tofu|guru|emu|ski|taxi|kiwi|rabbi)(s)", ""),
    (_UNCHANGED, ""),
    (r"(?:\b|wo|fisher|service|police|fire|sports|crafts|gentle)m(en)", "an"),
    (r"\b(?:dor)?[ml](ice)", "ouse"),
    (r"\bf(eet) | [er]f(eet) | [dt]f(eet)", "oot"),
    (r"t(eeth)", "ooth"),
    (r"\bg(eese)", "oose"),
    (r"child(ren) | \box(en)", ""),
    (r"(?:\bcal|\bhal|shel|sel|\bwol|lea|\bloa|\bhoo|\bscar|dwar)(ves)", "f"),
    (r"(?:\bli|kni|wi)(ves)", "fe"),
    (r"\b(?:sub)?gen(era)", "us"),
    (r"\bcorp(ora)", "us"),
    (r"\bfem(ora)", "ur"),
    (r"foram(ina)", "en"),
    (r"(?:\bstom|stigm|desm|[a-z]{2}om)a(ta)", ""),
    (r"(?:criteri|phenomen|mitochondri|gangli|\btax|spermatozo)(a)", "on"),
    (rf"(?:{_IN_UM})(a)", "um"),
    (rf"(?:{_IN_US})(i)", "us"),
    (r"(?<!ace)(?<!id)(?<!in)(?<=[a-z]{3})a(e) | (?:lamin|retin|vagin|spin)a(e)", ""),
    (r"(?:\bind|cort|vert|vort|\bap|simpl|cod)(ices)", "ex"),
    (r"(?:matr|append|hel|cerv|\bvar|forn|cal)(ices)", "ix"),
    (r"(?:menin|phalan|laryn|pharyn)(ges)", "x"),
    (r"(?:arthr|vascul|dermat|hepat|encephal|epididym)(?:it)?(ides)", "is"),
    (r"[a-z]{2}synthase(s) | \bgene(s) | (?:onco|trans|pseudo|ono|uni|ini|ero|oly)gene(s)", ""),
    (r"(?:lyase|tase(?<!stase)|elastase)(s)", ""),
    (rf"(?:{_IN_IS})(es)", "is"),
    (
        r"""(?: virus | f[oe]+tus | sinus | status | census | plexus | consensus | apparatus | \bbus
          | bonus | campus | \bfocus | bolus | \bgas | \bbias | \blens | atlas | pancreas | \biris
          | uterus | abortus | conceptus | meatus | genius | octopus | surplus | callus )(es)""",
        "",
    ),
    (r"(?:\bache|[dhkr]ache|niche|cache|avalanche|quiche|crevasse|impasse|annexe)(s)", ""),
    (r"(?:ss|sh|ch|x|zz|tz)(es)", ""),
    (r"(?:tomat|potat|mosquit|ech|mang|embry|her|carg|volcan|zer|buffal|vet|torped)o(es)", ""),
    (r"(?:\b[dlpt]|calor|mov|cook|prair|zomb|\bsort|\bself|\bbrown)ie(s)", ""),
    (r"(ies)", "y"),
    (r"[a-z](s)", ""),
)


@lru_cache(maxsize=1 << 18)
def singular(word: str) -> str:
    """The singular of a noun, in the same case. Singular nouns come back unchanged."""
    if not word.endswith(("s", "a", "i", "ae", "en", "ice", "eet", "eeth", "eese")):
        return word  # Also words in capitals, since "AIDS" and "ROS" are no plurals.
    if word.endswith("s") and (word[-2:-1].isdigit() or word[-2:-1].isupper()):
        return word[:-1] if len(word) > 2 and not word[:-1].isdigit() else word
    if not word.isascii():
        start = max(place for place, letter in enumerate(word) if not letter.isascii())
        if word[start].isalpha() and word[start + 1 :] == "s":
            return word[:-1]
    lower = "".join(letter.lower() if letter.isascii() else letter for letter in word)
    base = _PLURALS.rewrite(lower)
    return (
        "".join(
            old if same == new else new for old, same, new in zip(word, lower, base, strict=False)
        )
        + base[len(word) :]
    )
