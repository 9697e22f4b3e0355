import pytest
import yaml

from medsift.cli import PROJECT, STUDIES
from medsift.core.errors import InputError
from medsift.settings import Settings, commented_defaults, load_settings, with_example

CONFIG = (PROJECT / "config.yaml").read_text(encoding="utf-8")


def load(text):
    return load_settings(yaml.safe_load(text))


def test_config_yaml_has_not_drifted_from_the_models():
    assert CONFIG.endswith("\n".join(commented_defaults()) + "\n"), "run `make config.yaml`"
    assert load(CONFIG) == Settings()


def test_every_setting_is_described():
    for section in (Settings, *Settings.sections().values()):
        assert all(field.description for field in section.model_fields.values())


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("corpora: [a]", "`corpora`: there is no such setting. The nearest is `corpus`"),
        ("Seeds: 2", "nearest is `seeds`"),
        ("genes: {lables: a}", "nearest is `genes.labels`"),
        ("genes: {model: [best]}", "nearest is `genes.models`"),
        ("compounds: {model: [best]}", "nearest is `compounds.models`"),
        ("ontology: go.obo", "nearest is `genes.ontology`"),
        ("2024: a", "`2024`"),
        ("seeds: 0", "`seeds`: 0 cannot be used. It should be greater than 0"),
        ("compounds: {models: [mesh7]}", "`compounds.models`: 'mesh7' .*'mesh6'"),
        ("genes: sgd.gaf", "`genes`: .* It is a section"),
        ("corpus: [pubmed: yeast]", "`corpus`: .* put it in quotes"),
        ("{corpus: a, genes: {names: b, classes: c}}", "`genes.labels`: the gene experiment"),
        ("{corpus: a, genes: {phrases: b}}", "`genes.names`: genes cannot be found"),
        ("genes: {labels: b}", "`corpus`: the gene stages need it"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(study, message):
    with pytest.raises(InputError, match=message) as caught:
        load(study)
    assert "\n" not in str(caught.value)


def test_lone_values_and_blank_keys_read_as_meant():
    typed = load("corpus: a.xml\nterms:\nseeds:\ngenes: {labels: b, classes: 7, evidence: IDA}")
    clean = load("corpus: [a.xml]\ngenes: {labels: b, classes: ['7'], evidence: [IDA]}")
    assert typed == clean


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        (CONFIG, True),
        ("{seeds: 1, mesh: a, terms: {max_words: 3}}", True),
        ("corpus: a", False),
        ("compounds: {labelled: a}", False),
        ("compounds: {predict: a}", False),
        ("compounds: {models: best}", False),
    ],
    ids=range(6),
)
def test_the_example_runs_only_when_no_data_is_named(study, expected):
    assert load(study).names_no_data == expected


def test_the_example_keeps_the_other_settings():
    settings = with_example(load("seeds: 2"), PROJECT / "workflow/example")
    assert settings.seeds == 2
    assert settings.genes.labels == str(PROJECT / "workflow/example/labels.gaf")


@pytest.mark.parametrize("name", ["arabidopsis", "pubmed-sample", "yeast"])
def test_the_shipped_studies_are_valid(name):
    assert load(STUDIES[name].read_text()).corpus


def test_a_dotted_key_is_told_how_to_nest():
    with pytest.raises(InputError, match="Indent `models:` on a line under `genes:`"):
        load_settings({"genes.models": ["words"]})
