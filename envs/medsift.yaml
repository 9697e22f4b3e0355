# What the jobs need, for --software-deployment-method conda. Snakemake itself stays outside.
channels: [conda-forge]
dependencies:
  - python =3.12
  - jinja2 =3.1
  - lxml =6
  - matplotlib-base =3
  - nltk =3.10
  - numpy =2
  - pandas =3
  - pip
  - pydantic =2
  - python-isal =1
  - pyyaml =6
  - requests =2
  - scikit-learn =1.9
  - scipy =1
  - tenacity =9
  - threadpoolctl =3
  - tqdm =4
  - urllib3 =2
  - xlsxwriter =3
  - pip:
      - duckdb==2.0.1
      - pyarrow==27.0.0
      - python-calamine==0.12.0
