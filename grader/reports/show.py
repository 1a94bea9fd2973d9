"""Values and calls written as a student would type them, at a length that can be read."""

from collections.abc import Mapping
from typing import Any

from grader.sandbox.guest.tables import Table
from grader.sandbox.guest.wire import Instance

WIDTH = 72
MAX_SHOWN = 2000
MAX_ROWS = 12


def show(value: Any, limit: int = MAX_SHOWN) -> str:
    try:
        text = repr(value)
    except ValueError:  # Python refuses to write an integer of thousands of digits
        text = "…"
    return text if len(text) <= limit else text[:limit] + "…"


def show_block(value: Any, indent: str = "") -> str:
    """A long list has one item on each line, a table one column, and a tree one node."""
    text = show(value)
    if WIDTH < len(text) <= MAX_SHOWN and type(value) is Table:
        return value.text(indent)
    if WIDTH < len(text) <= MAX_SHOWN and type(value) is Instance:
        return _object(value, indent)
    if len(text) <= WIDTH or type(value) is not list:
        return text
    rows = [show(item, MAX_SHOWN // MAX_ROWS) for item in value[:MAX_ROWS]]
    return "[" + f",\n{indent} ".join(rows + ["…"] * (len(value) > MAX_ROWS)) + "]"


def _object(value: Instance, indent: str) -> str:
    """If it holds other objects, each attribute but the first starts a line, further in."""
    if not any(map(_objects, vars(value).values())):
        return show(value)
    inner, parts = indent + "  ", []
    for name, item in vars(value).items():
        if type(item) is Instance:
            text = _object(item, inner)
        elif objects := _objects(item):
            text = "[" + ",".join(f"\n{inner}  {_object(o, inner + '  ')}" for o in objects) + "]"
        else:
            text = show(item)
        parts.append(f"{name}={text}")
    return f"{value.__class_name__}(" + f",\n{inner}".join(parts) + ")"


def _objects(value: Any) -> list[Instance]:
    items = value if type(value) is list else [value]
    return items if all(type(item) is Instance for item in items) else []


def show_call(
    function: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], given: Mapping[str, Any]
) -> str:
    """Given data is called by its name."""
    names = {show(data): name for name, data in given.items() if isinstance(data, list | dict)}

    def argument(value: Any) -> str:
        name = names.get(show(value))
        return name if name and given[name] == value else show_block(value, "    ")

    parts = [*map(argument, args), *(f"{key}={argument(value)}" for key, value in kwargs.items())]
    if len(function) + sum(map(len, parts)) <= WIDTH:
        return f"{function}({', '.join(parts)})"
    return f"{function}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
