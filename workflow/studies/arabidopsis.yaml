# The classes of Nenadic et al. 2003 in a plant, without sporulation, from public sources.
corpus:
  - "pubmed:(arabidopsis[MeSH Terms] OR arabidopsis[Title/Abstract]) AND hasabstract"
genes:
  names: https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Plants/Arabidopsis_thaliana.gene_info.gz
  labels: https://current.geneontology.org/annotations/gaf/ARATH-mod.gaf.gz
  ontology: https://purl.obolibrary.org/obo/go/go-basic.obo
  taxon: 3702
  evidence: [EXP, IDA, IPI, IMP, IGI, IEP]
  classes:
    - GO:0006914  # autophagy
    - GO:0016043  # cell organisation
    - GO:0007049  # cell cycle
    - GO:0006886  # intracellular protein transport
    - GO:0006873  # ion homeostasis
    - GO:0007126  # meiosis
    - GO:0008152  # metabolism
    - GO:0007165  # signal transduction
    - GO:0006950  # response to stress
    - GO:0006810  # transport
