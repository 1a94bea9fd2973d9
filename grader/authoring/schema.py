"""The JSON Schema and the reference page. Both come from the model that loads a course."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from grader.course.spec import AssignmentSpec, CourseSpec, ExerciseSpec

FILE = "grader.schema.json"

Schema = dict[str, Any]

_MODELS = (ExerciseSpec, AssignmentSpec, CourseSpec)
# The loader takes a value as the text that was typed, where an editor sees a number or a list.
_TEXT = ["string", "number", "boolean"]
_PYTHON = [*_TEXT, "array", "object"]
# In an editor's regular expressions, `\w` has no accents.
_NAME = (r"[^\W\d]\w*", r"[A-Za-z_\u00aa-\uffff][\w\u00aa-\uffff]*")
_WORDS = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def _definitions() -> Schema:
    _roots, whole = models_json_schema([(model, "validation") for model in _MODELS])
    definitions: Schema = whole["$defs"]
    return definitions


def schema_text() -> str:
    """One schema for every YAML file of `exercises/`: the keys tell which kind a file is."""
    exercise, assignment, course = ({"$ref": f"#/$defs/{model.__name__}"} for model in _MODELS)
    settings = {"propertyNames": {"enum": list(CourseSpec.model_fields)}}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A grader exercise, assignment or course",
        "type": "object",
        "if": {"required": ["exercises"]},
        "then": assignment,
        "else": {"if": settings, "then": course, "else": exercise},
        "$defs": {name: _for_editors(part) for name, part in _definitions().items()},
    }
    return json.dumps(schema, indent=1) + "\n"


def _for_editors(schema: Schema) -> Schema:
    result: Schema = {}
    for key, value in schema.items():
        if key in ("anyOf", "oneOf"):  # no key takes an empty value
            result["anyOf"] = [_for_editors(part) for part in value if part.get("type") != "null"]
        elif key in ("properties", "patternProperties"):
            result[key] = {k.replace(*_NAME): _for_editors(part) for k, part in value.items()}
        elif key == "pattern":
            result[key] = value.replace(*_NAME)
        elif key not in ("title", "python") and value is not None:
            result[key] = _for_editors(value) if isinstance(value, dict) else value
    if schema.get("python"):
        result["type"] = _PYTHON
    elif schema.get("type") == "string" and not schema.keys() & {"enum", "pattern"}:
        result["type"] = _TEXT
    if "patternProperties" in schema:
        result["additionalProperties"] = False
    return result


def reference_page() -> str:
    definitions = _definitions()
    parts = [
        "# YAML reference",
        "Every key of the files in `exercises/`. This page is the output of "
        "`grader schema --format markdown`;\n[the authors' guide](authors.md) shows the keys at "
        "work.",
        "*Python* is Python source, read as it was typed. YAML removes one pair of quotes, so a "
        "string is\nwritten `\"'text'\"`. A *dotted name* is `module.name`, where `module.py` is "
        "in `exercises/`.",
    ]
    names = [name for model in _MODELS for name in _reached(model.__name__, definitions)]
    parts += (_section(name, definitions[name]) for name in dict.fromkeys(names))
    return "\n\n".join(parts) + "\n"


def _reached(name: str, definitions: Schema) -> Iterator[str]:
    """A model, then those that it holds."""
    yield name
    text = json.dumps(definitions[name])
    for inner in sorted(definitions, key=lambda other: text.find(f'/{other}"')):
        if f'/{inner}"' in text:
            yield from _reached(inner, definitions)


def _section(name: str, schema: Schema) -> str:
    rows = ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    first = schema.get("required", [])
    for key, field in sorted(schema["properties"].items(), key=lambda item: item[0] not in first):
        default = field.get("default")
        shown = "" if default in (None, "") or default in ([], {}) else f"`{json.dumps(default)}`"
        shown = "required" if key in first else shown.replace('"', "")
        rows.append(f"| `{key}` | {_kind(field)} | {shown} | {field.get('description', '')} |")
    heading = f"## {name.removesuffix('Spec')}"
    return "\n\n".join(filter(None, [heading, schema.get("description"), "\n".join(rows)]))


def _kind(schema: Schema) -> str:
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition("/")[2].removesuffix("Spec")
        return f"[{name}](#{name.lower()})"
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(_kind(member) for member in members if member.get("type") != "null")
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if schema.get("python"):
        return "Python"
    if "pattern" in schema:
        return "dotted name" if "\\." in schema["pattern"] else "name"
    if schema["type"] == "array":
        return f"list of {_kind(schema['items'])}"
    if schema["type"] == "object":
        (value,) = schema.get(
            "patternProperties", {"": schema.get("additionalProperties")}
        ).values()
        return f"mapping to {_kind(value)}"
    limits = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤"}
    bounds = [f"{sign} {schema[key]:g}" for key, sign in limits.items() if key in schema]
    return f"{_WORDS.get(schema['type'], schema['type'])} {', '.join(bounds)}".strip()
