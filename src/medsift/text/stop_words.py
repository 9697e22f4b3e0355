"""Words that say nothing about a text's subject."""

_DETERMINERS = """
    a all an another any both each either enough every few fewer least less many more most much
    neither no none other others own same several some such that the these this those various
    what whatever which whichever whose
"""
_PRONOUNS = """
    anybody anyone anything everybody everyone everything he her hers herself him himself his i it
    its itself me mine my myself nobody nothing our ours ourselves she somebody someone something
    their theirs them themselves they us we who whoever whom you your yours yourself
"""
_PREPOSITIONS = """
    about above according across after against along alongside amid among amongst around as at
    before behind below beneath beside besides between beyond by concerning despite down due during
    except following for from in including inside into like near of off on onto out outside over per
    regarding since than through throughout till to toward towards under underneath unlike until up
    upon versus via vs with within without
"""
_CONJUNCTIONS = """
    albeit although and because but how if nor once or so though unless when whenever where whereas
    whereby wherein wherever whether while whilst why yet
"""
_LIGHT_VERBS = """
    am are be became become becomes becoming been being can cannot could did do does doing done get
    gets got had has have having is made make makes may might must ought seem seemed seems shall
    should use used uses using was were will would
"""
_ADVERBS = """
    accordingly additionally again almost alone already also altogether always anyway anywhere
    approximately away consequently else elsewhere especially even ever everywhere finally further
    furthermore generally hence here hereby herein hitherto however indeed instead just largely
    likewise mainly meanwhile merely moreover mostly namely nearly never nevertheless next
    nonetheless not now nowhere often only otherwise particularly perhaps quite rather really
    relatively respectively seldom similarly somehow sometimes somewhat somewhere soon still then
    there thereafter thereby therefore therein thereof thus together too usually very well
"""
_NUMBERS_AND_SHORTHAND = """
    one two three four five six seven eight nine ten twice former latter al cf eg et etc ie viz
"""

STOP_WORDS = frozenset(
    word
    for group in (
        *(_DETERMINERS, _PRONOUNS, _PREPOSITIONS, _CONJUNCTIONS),
        *(_LIGHT_VERBS, _ADVERBS, _NUMBERS_AND_SHORTHAND),
    )
    for word in group.split()
)
