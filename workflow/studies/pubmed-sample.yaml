# Two whole files of NLM's, 50,788 records, for a real run that is the same for everyone.
# NLM replaces its files every year, so pip takes these from a package that ships them as test data.
corpus:
  - pypi:pubmed-parser==0.5.1/data/pubmed20n0014.xml.gz#sha256=62db11ea0397db2c0aa7981972db03dc83ad79a76d3ee72704876240f69b67b5
  - pypi:pubmed-parser==0.5.1/data/pubmed21n1298.xml.gz#sha256=62db11ea0397db2c0aa7981972db03dc83ad79a76d3ee72704876240f69b67b5
