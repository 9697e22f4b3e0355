# What the jobs need, for --software-deployment-method conda. Snakemake itself stays outside.
# The versions are those of requirements.txt, so the results are the same. All come from pip,
# since a wheel and a conda package can need different C++ libraries in one process.
channels: [conda-forge]
dependencies:
  - python =3.12
  - pip
  - pip:
      - bibtexparser==2.1.0
      - duckdb==2.0.1
      - isal==1.9.1
      - jinja2==3.1.6
      - lxml==6.2.1
      - matplotlib==3.11.2
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pygments==2.21.1
      - pylatexenc==2.11
      - pystemmer==3.1.0
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - rich==15.0.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - tenacity==9.2.1
      - tqdm==4.70.2
      - urllib3==2.8.1
      - xlsxwriter==3.3.8
