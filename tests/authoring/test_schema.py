"""The JSON Schema, as an editor would use it, and the reference page."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from tests.helpers import ROOT, run

START = "title: T\nstatement: S\n"


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run("schema").stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize("path", sorted(ROOT.glob("exercises/*.yaml")), ids=lambda path: path.stem)
def test_bundled_course_is_valid(validator, path):
    validator.validate(yaml.safe_load(path.read_bytes()))


@pytest.mark.parametrize(
    "text",
    [
        "examples: [{call: f(1), returns: 2, also: [[1, 2], {a: 1}, true, 2.5]}]",
        "given: {données: [1, 2], k: 3}",
        "generate: {n: {choices: [1, 2]}, m: own.numbers}",
        "examples: [{input: 3, prints: 6}]",
        "mistakes: {a: Hint, b: {en: E, fr: F}, c: {hint: H, repeatable: true}}",
    ],
)
def test_typed_scalars_are_accepted(validator, text):
    validator.validate(yaml.safe_load(START + text))


@pytest.mark.parametrize(
    "text",
    [
        START + "hiden: []",
        START + "points: many",
        START + "kind: essay",
        START + "examples: [{call: f(1), returns: }]",
        START + "given: {1a: 2}",
        START + "generate: {n: {least: 1}}",
        START + "exercises: []",
        "title: T",
        "language: de",
    ],
)
def test_faults_are_refused(validator, text):
    assert not validator.is_valid(yaml.safe_load(text))


def test_reference_page_is_current():
    page = (ROOT / "docs/yaml.md").read_text(encoding="utf-8")
    remedy = "Run: grader schema --format markdown > docs/yaml.md"
    assert page == run("schema", "--format", "markdown").stdout, remedy
