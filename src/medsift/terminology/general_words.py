"""Words of research in any field. A phrase built on one describes a study, not its subject.

The lists are model-written, from the commonest first and last words of phrases that MeSH lacks.
"""

# "cancer patients", "prolactin levels", "inhibitory effect"
HEADS = frozenset(
    """
    ability accuracy administration adult advantage age amount analysis animal application approach
    area aspect assessment association baseline benefit burden capacity case category cause center
    challenge change characteristic characterization child class cohort combination comparison
    component concentration condition consequence content context control correlation country course
    criterion data database dataset day decrease degree design determination difference dose
    duration effect effectiveness efficacy efficiency estimate evaluation event evidence examination
    experience experiment extent feature field follow-up form frequency goal group guideline impact
    implication improvement incidence increase individual information injection intervention
    investigation issue knowledge level limitation line literature majority man management material
    measure measurement mechanism member method model month need number observation option outcome
    parameter part participant patient pattern people percentage performance period perspective
    point population potential practice prediction predictor preparation prevalence problem
    procedure process profile property proportion protocol range rate reduction region relationship
    report research respondent review risk sample score search series set setting size source
    species specimen stage status step strategy study subject subset technique time tissue tool
    trend trial type use validation value variable variation volunteer week woman work year
    """.split()  # noqa: SIM905
)
# "mean age", "current study", "female rats"
MODIFIERS = frozenset(
    """
    adult animal average baseline basic biological broad clinical common complete comprehensive
    control conventional critical current daily direct early effective efficient essential
    experimental female final future general great healthy high human independent individual initial
    large late local long-term low major male maximum mean median medical minimum minor moderate
    mouse multiple negative normal old online optimal original overall patient poor positive
    potential primary prospective rapid rat retrospective second secondary severe short simple
    single small specific standard statistical strong study third total traditional typical whole
    young
    """.split()  # noqa: SIM905
)
# Where reviews search and trials register, as a pattern.
SOURCES = (
    "Cochrane|Web of Science|Google Scholar|ClinicalTrials|Embase|EMBASE|CINAHL|Scopus|Psyc.?INFO"
    "|PROSPERO|PubMed|MEDLINE"
)
