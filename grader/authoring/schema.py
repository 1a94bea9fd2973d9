"""The JSON Schema and the reference page. Both come from the model that loads a course."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from grader.core.kind_names import KINDS
from grader.course.fields import Spec
from grader.course.spec import AssignmentSpec, CourseSpec, ExerciseSpec
from grader.kinds import kind_named

FILE = "grader.schema.json"

Schema = dict[str, Any]

_SPECS = {name: kind_named(name).spec for name in KINDS}
_MODELS: tuple[type[Spec], ...] = (ExerciseSpec, *_SPECS.values(), AssignmentSpec, CourseSpec)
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
    """One schema for every YAML file of `exercises/`: its keys tell what a file describes."""
    assignment, course = _link(AssignmentSpec), _link(CourseSpec)
    default, *others = KINDS
    exercise = _link(_SPECS[default])
    for name in others:
        named = {"required": ["kind"], "properties": {"kind": {"const": name}}}
        exercise = {"if": named, "then": _link(_SPECS[name]), "else": exercise}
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


def _link(model: type) -> Schema:
    return {"$ref": f"#/$defs/{model.__name__}"}


def _for_editors(schema: Schema) -> Schema:
    result: Schema = {}
    for key, value in schema.items():
        if key in ("anyOf", "oneOf"):  # No key takes an empty value.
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
    told: dict[str, str] = {}  # the section that first describes each key of an exercise
    told_of_groups: dict[str, str] = {}
    for name in dict.fromkeys(names):
        is_exercise = definitions[name]["properties"].keys() >= {"kind", "statement"}
        earlier = told if is_exercise else told_of_groups if "Group" in name else {}
        parts.append(_section(name, definitions[name], earlier))
    return "\n\n".join(parts) + "\n"


def _reached(name: str, definitions: Schema) -> Iterator[str]:
    """A model, then those that it holds."""
    yield name
    text = json.dumps(definitions[name])
    for inner in sorted(definitions, key=lambda other: text.find(f'/{other}"')):
        if f'/{inner}"' in text:
            yield from _reached(inner, definitions)


def _section(name: str, schema: Schema, told: dict[str, str]) -> str:
    """A key that an earlier section has already described is only named."""
    title, again = name.removesuffix("Spec"), []
    rows = ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    first = schema.get("required", [])
    for key, field in sorted(schema["properties"].items(), key=lambda item: item[0] not in first):
        if (earlier := told.setdefault(json.dumps([key, field]), title)) != title:
            again += [f"`{key}`"] * (earlier != "Exercise")
            continue
        default = field.get("default")
        shown = "" if default in (None, "") or default in ([], {}) else f"`{json.dumps(default)}`"
        shown = "required" if key in first else shown.replace('"', "")
        rows.append(f"| `{key}` | {_kind(field)} | {shown} | {field.get('description', '')} |")
    table = "\n".join(rows) if rows[2:] else ""
    shared = f"As above: {', '.join(again)}." if again else ""
    return "\n\n".join(filter(None, [f"## {title}", schema.get("description"), table, shared]))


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
        (value,) = schema.get("patternProperties", {}).values() or [schema["additionalProperties"]]
        return f"mapping to {_kind(value)}"
    limits = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤"}
    bounds = [f"{sign} {schema[key]:g}" for key, sign in limits.items() if key in schema]
    return f"{_WORDS.get(schema['type'], schema['type'])} {', '.join(bounds)}".strip()
