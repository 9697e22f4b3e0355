# The experiment of Nenadic et al. 2003, on its eleven classes, from today's public sources.
# Set NCBI_API_KEY, if you have one, to raise PubMed's rate limit.
corpus:
  - "pubmed:(saccharomyces cerevisiae[MeSH Terms] OR cerevisiae[Title/Abstract]) AND hasabstract"
mesh: https://nlmpubs.nlm.nih.gov/projects/mesh/2025/xmlmesh/desc2025.gz
genes:
  names: https://downloads.yeastgenome.org/curation/chromosomal_feature/SGD_features.tab
  labels: https://current.geneontology.org/annotations/gaf/YEAST-mod.gaf.gz
  ontology: https://purl.obolibrary.org/obo/go/go-basic.obo
  classes:
    - GO:0006914  # autophagy
    - GO:0016043  # cell organisation
    - GO:0007049  # cell cycle
    - GO:0006886  # intracellular protein transport
    - GO:0006873  # ion homeostasis
    - GO:0007126  # meiosis
    - GO:0008152  # metabolism
    - GO:0007165  # signal transduction
    - GO:0007151  # sporulation
    - GO:0006950  # response to stress
    - GO:0006810  # transport
