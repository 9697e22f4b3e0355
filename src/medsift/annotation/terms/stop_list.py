"""Words that no term holds, beside the function words."""

from medsift.text.stop_words import STOP_WORDS

# Adjectives that judge, count or point, where a term's adjectives classify.
_COMMENTS = """
    able absent abundant additional apparent appropriate attractive available best better capable
    certain comparable considerable consistent corresponding crucial decreased detailed different
    distinct diverse dramatic elevated enhanced entire evident exact excellent existing
    extensive first following fourth fundamental further given good greater greatest higher highest
    identical important improved increased indicative interesting key known larger largest last
    latest likely limited little longer lowest main marked meaningful necessary new notable novel
    numerous observed obvious particular pivotal plausible poorer possible powerful precise
    preliminary presented previous prior probable profound promising proper proposed putative
    reasonable recent reduced related relevant remaining remarkable reported respective responsible
    resulting satisfactory significant similar slight smaller so-called striking stronger
    subsequent substantial successful sufficient suitable underlying unclear unexpected unique
    unknown unusual useful valuable varied varying well-known wide worse present
"""
# Participles that link two phrases.
_LINKS = """
    affecting associated based bearing called carrying caused compared comprising consisting
    containing controlling designated encoded encoding exhibiting expressing harboring harbouring
    having involved involving lacking named receiving regulating requiring showing suggesting
    taking termed undergoing
"""
# Nouns that speak of the paper or the argument, not of its subject.
_DISCOURSE = """
    aim aims article basis conclusion conclusions example examples fact fig figure
    finding findings importance insight insights kind kinds manner means objective objectives paper
    possibility presence absence purpose regard respect result results role roles spite transl
    understanding variety way ways al. cf. e.g. etc. fig. i.e. viz. vs.
    comb. gen. nov nov.
"""
_UNITS = """
    bp cm dl g h hr hrs iu kb kcal kd kda kg km l mg microg microm micromol min mins ml mm mmhg mmol
    mol ms msec mug mum mv ng nm nmol nt pg pmol ppm s sec wk yr µg μg µl μl µm μm µmol μmol
"""

NOT_IN_TERMS = STOP_WORDS | frozenset((_COMMENTS + _LINKS + _DISCOURSE).split())
UNITS = frozenset(_UNITS.split())
# A number before one of these is an amount.
_AFTER_AMOUNTS = """
    % = < > ± × +/- x to of day days week weeks month months year years hour hours minute minutes
    times fold mM nM µM μM microM kDa kD mL
"""
COUNTED = UNITS | frozenset(_AFTER_AMOUNTS.split())
PREPOSITIONS = ("of", "in", "for", "on", "to", "with", "by", "from", "at", "against")
# Before a number, these report a test: "OR 2.1", "HR = 0.5".
_STATISTICS = (
    "OR ORs aOR AOR HR HRs aHR AHR RR RRs aRR IRR CI CIs SD SE SEM IQR MD SMD WMD P N R I2"
)
STATISTICS = frozenset(_STATISTICS.split())
PLACEHOLDERS = frozenset({"N/A", "n/a", "N.A.", "N.S.", "n.s.", "and/or", "AND", "THE"})
_DATES = """
    january february march april june july august september october november december
"""
MONTHS = frozenset(_DATES.split())
# A year after any other noun names it, as in "coronavirus disease 2019".
DATED = frozenset({"may", "spring", "summer", "autumn", "fall", "winter", "year", "period"})
# The second words of "in vitro" and its like, which are nothing without the first.
LATIN = ("vitro", "vivo", "situ", "silico", "planta", "utero", "ovo", "novo")
# Before "of", these count or measure what follows, and make no term with it.
_AMOUNTS_OF = """
    amount amounts aspect aspects effect effects matter array cases class cohort combination couple
    course day days degree degrees evidence extent family form forms fraction frequency group groups
    half hour hours incidence lack levels lot majority member members minority minutes month months
    number numbers part parts percent percentage period periods plethora portion prevalence
    proportion range rate rates series set sets subset total type types week weeks year years
"""
QUANTITIES = frozenset(_AMOUNTS_OF.split())
