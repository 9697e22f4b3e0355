from job import run

from medsift.corpus.documents import write_corpus

run(snakemake, write_corpus)
