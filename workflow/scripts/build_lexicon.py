from job import run

from medsift.terms.lexicon import write_lexicon

run(snakemake, write_lexicon)
