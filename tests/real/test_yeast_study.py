"""The shipped yeast study, from its downloads to its report, with stand-ins for the services."""

import gzip
import re
from xml.sax.saxutils import escape

import pyarrow.parquet as pq
import yaml

from medsift.cli import STUDIES
from support.medline import article
from support.running import QUICK, snakemake


def rows(path):
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    return [line.split("\t") for line in lines]


def gaf_from_slim_mapping(path):
    lines = [
        f"SGD\t{sgdid}\t{gene or orf}\t\t{term}\tSGD_REF:1\tIDA\t\t{aspect}\t\t{orf}\tgene"
        "\ttaxon:559292\t20240101\tSGD\t\t"
        for orf, gene, sgdid, aspect, _, term, _ in rows(path)
        if term
    ]
    return gzip.compress("\n".join(["!gaf-version: 2.2", *lines]).encode(), compresslevel=1)


def test_the_yeast_study_runs_from_its_sources_to_a_report(real_data, server, tmp_path):
    yeast = real_data / "yeast"
    study = yaml.safe_load(re.sub("https://[^/]+", server.url, STUDIES["yeast"].read_text()))
    contents = {
        study["mesh"]: gzip.compress((real_data / "mesh/desc-excerpt.xml").read_bytes()),
        study["genes"]["names"]: gzip.decompress((yeast / "SGD_features.tab.gz").read_bytes()),
        study["genes"]["labels"]: gaf_from_slim_mapping(yeast / "go_slim_mapping.tab.gz"),
        study["genes"]["ontology"]: gzip.decompress(
            (real_data / "go/go-2022-07.obo.gz").read_bytes()
        ),
    }
    server.files = {url.removeprefix(server.url): body for url, body in contents.items()}
    server.records = {
        int(pmid): article(pmid, escape(title), escape(abstract))
        for pmid, title, abstract, _ in rows(yeast / "abstracts.tsv.gz")[1:]
    }

    output = snakemake(tmp_path, study=study | QUICK | {"fetch": {"eutils": server.url}})

    assert output.endswith(f"the report is {tmp_path}/results/report.html\n")
    assert pq.read_metadata(tmp_path / "results/corpus.parquet").num_rows == len(server.records)
    scores = pq.read_table(tmp_path / "results/genes/scores.parquet").to_pandas()
    assert {"GO:0007049", "GO:0006810", "GO:0008152"} <= set(scores["class"])
    assert scores["model"].nunique() == 7
    report = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert all(go_id in report for go_id in study["genes"]["classes"])
