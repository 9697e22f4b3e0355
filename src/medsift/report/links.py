"""The outside sites that the report and the explorer link to, and the ids that each one knows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from medsift.report.sources import gene_source
from medsift.report.tables import Results


class Site(NamedTuple):
    name: str
    pattern: str  # Of a whole id, in syntax that Python and JavaScript share.
    address: str


_PUBMED = Site("PubMed", "[1-9][0-9]{4,7}", "https://pubmed.ncbi.nlm.nih.gov/{}/")
_DOI = Site("The paper", r"10\.[0-9]{4,9}/\S+", "https://doi.org/{}")
_MESH = Site("MeSH", "[CD][0-9]{6,9}", "https://meshb.nlm.nih.gov/record/ui?ui={}")
_OBO = Site("Bioregistry", "[A-Za-z]+:[0-9]+", "https://bioregistry.io/{}")
_GO = Site("AmiGO", "GO:[0-9]{7}", "https://amigo.geneontology.org/amigo/term/{}")
_NCBI = Site("NCBI Gene", "[1-9][0-9]*", "https://www.ncbi.nlm.nih.gov/gene/{}")
_BY_SYMBOL = Site("Search NCBI Gene", r"[\w.-]+", "https://www.ncbi.nlm.nih.gov/gene/?term={}")
_GENE_DATABASES = [
    Site("TAIR", "AT[1-5CM]G[0-9]{5}", "https://www.arabidopsis.org/locus?name={}"),
    Site(
        "SGD", "S[0-9]{9}|Y[A-P][LR][0-9]{3}[CW](-[A-Z])?", "https://www.yeastgenome.org/locus/{}"
    ),
    Site("Ensembl", "ENS[A-Z]*G[0-9]{11}", "https://www.ensembl.org/id/{}"),
    Site("FlyBase", "FBgn[0-9]{7}", "https://flybase.org/reports/{}"),
    Site("WormBase", "WBGene[0-9]{8}", "https://www.alliancegenome.org/gene/WB:{}"),
    Site("ZFIN", "ZDB-GENE-[0-9-]+", "https://zfin.org/{}"),
    Site("Alliance", "(HGNC|MGI|RGD):[0-9]+", "https://www.alliancegenome.org/gene/{}"),
    Site(
        "UniProt",
        "[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9]([A-Z][A-Z0-9]{2}[0-9]){1,2}",
        "https://www.uniprot.org/uniprotkb/{}",
    ),
]

# A table's own numbering, 1, 2, 3 and so on, looks like PMIDs and would link to strangers' papers.
# PubMed's files run through the numbers too, but they carry MeSH headings.
_HAS_PMIDS = """
    SELECT bool_or(len(mesh) > 0) OR max(try_cast(id AS INTEGER)) > 100000 + count(*) FROM corpus
"""


def sites_for(
    results: Results, settings: Mapping[str, Any], is_example: bool
) -> dict[str, list[Site]]:
    """The sites for each kind of id. The example's abstracts and genes are made up."""
    sites = {"concept": [_MESH, _OBO], "go": [_GO]}
    if is_example:
        return sites
    # A number is a GeneID only if it came from one of NCBI's files.
    is_ncbi = any(name in gene_source(settings) for name in ("gene_info", "gene2go"))
    return sites | {
        "abstract": [_DOI, _PUBMED] if results.value(_HAS_PMIDS) else [_DOI],
        "gene": [*_GENE_DATABASES, _NCBI] if is_ncbi else _GENE_DATABASES,
        "symbol": [_BY_SYMBOL],
    }
