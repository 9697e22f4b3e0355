# Every setting, with its default. A study file overrides these: --configfile study.yaml
# Generated from the models in src/medsift by `make config.yaml`.

# Abstracts: files, globs, folders, URLs or "pubmed:QUERY". Later records replace earlier ones. With
# no corpus, genes or compounds, the bundled example runs.
corpus: []

# Keep papers that PubMed marks as retracted.
keep_retracted: false

# MeSH as descriptor or supplementary XML, a tree file or a table: one file or several. Naming any
# replaces all of the bundled MeSH 2024.
mesh: []

# OBO files whose terms are linked in the text, as well as MeSH's.
ontologies: []

# Repeats of each random split.
seeds: 5

# Terminology.
terms:
  # Which phrases are candidates. `nouns` is Noun+ Noun. `adjectives` is (Adj|Noun)+ Noun, and units
  # such as quality of life. `prepositions` allows every phrase with one inner preposition.
  pattern: adjectives
  # The longest candidate, in words.
  max_words: 6
  # Terms seen fewer times are left out of terms.tsv. By default 1 below 5,000 documents, 2 below
  # 50,000, 3 below 500,000 and so on.
  min_frequency: null
  # Count an acronym as its long form.
  acronyms: true
  # Count variants of spelling, inflection and word order as one term.
  variants: true
  # Further single words that no term may contain.
  stop_words: []
  # How many of the best terms that MeSH lacks are placed in its tree by the placement model. The
  # others go under the heading of their last words.
  placed: 200

# Gene mentions, classes, rankings and GO suggestions. Needs a corpus.
genes:
  # Gene symbols and aliases: SGD_features.tab, NCBI gene_info or a table. Optional when the labels
  # carry names and synonyms.
  names: null
  # Which genes belong to which class: a GAF, go_slim_mapping.tab, gene2go or a table. Naming it
  # turns the gene experiment on.
  labels: null
  # GO as an OBO file. Optional for a plain table of labels.
  ontology: null
  # The GO ids or labels to predict. Empty means every label of a plain table.
  classes: []
  # The evidence codes that count. By default, every code but IEA.
  evidence: null
  # The NCBI taxon to keep, for files that hold several species.
  taxon: null
  # Aliases that never count as a mention.
  exclude_aliases: []
  # Aliases that always mean one gene, such as {Akt: AKT1}.
  pin_aliases: {}
  # Every mentioned gene is ranked for each phrase.
  phrases: []
  # Files of gene symbols, aliases or ids. Every other mentioned gene is ranked by its similarity to
  # each list.
  lists: []
  # A table of gene, term and decision (accept or reject) on earlier GO suggestions. The explorer
  # writes one.
  decisions: null
  # An earlier run's results folder. GO suggestions that it lacks are marked.
  since: null
  # The paper's six feature sets, and `best`, which also makes the suggestions.
  models: [words, lemmas, stems, terms, words+terms, pmids, best]
  # The paper's models run with all features (1), and with those found in two or more documents (2).
  min_docs: [1, 2]
  # `paper` is the published protocol. In `disjoint` no abstract feeds both training and test genes,
  # and `halved` is its control. `uncited` hides the abstracts that the annotations cite.
  protocols: [paper, disjoint, halved, uncited]
  # A class with fewer genes in it, or outside it, is not scored.
  min_positives: 4
  # Suggestions list each gene's likeliest class, and every other class with at least this
  # probability.
  min_probability: 0.05

# Relations in noun compounds.
compounds:
  # A table of modifier, head, relation and, optionally, split. Default: the bundled, model-labelled
  # set.
  labelled: null
  # A table of modifier and head, or of whole compounds, to give relations to. Default: the
  # compounds mined from the corpus.
  predict: null
  # The models to compare. relations.tsv comes from `best`.
  models: [lexical-lr, lexical-nn, mesh2, mesh3, mesh4, mesh5, mesh6, best]
  # A sentence encoder for `best`: a Hugging Face name or a folder. Needs the extra `encoder`.
  encoder: null
  # Hidden-layer sizes that the networks try. The lowest training error wins.
  hidden_sizes: [10, 30, 100]
  # The most conjugate-gradient steps that a network takes.
  iterations: 100

# Downloads and PubMed searches.
fetch:
  # Where `pubmed:` searches go. An API key is read from the environment variable NCBI_API_KEY,
  # never from a study.
  eutils: 'https://eutils.ncbi.nlm.nih.gov/entrez/eutils/'
  # Sent with each search, so that NCBI can write before it blocks you.
  email: null
  # How often a request is tried.
  attempts: 6
  # Seconds before the first retry. Each later wait is twice the last.
  pause: 1.0
