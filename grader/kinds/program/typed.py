"""Draws what is typed into a program, from the lines that `generate` describes."""

from typing import Any

from hypothesis import strategies as st

from grader.course.records import Exercise, Group
from grader.kinds.function.prepare.type_hints import LETTERS, MAX_SIZE, from_hint
from grader.kinds.program.records import TypedValue, names_in


def typed_strategy(
    exercise: Exercise, group: Group, _solutions: object
) -> st.SearchStrategy[tuple[str]]:
    """`exercise.details` is a `requires` on these values. It applies if they are all here."""
    assert isinstance(group.generate, dict)
    lines = {name: way for name, way in group.generate.items() if isinstance(way, TypedValue)}
    requires = exercise.details or "True"
    others = {n for g in exercise.groups if isinstance(g.generate, dict) for n in g.generate}
    applies = names_in(requires).isdisjoint(others - lines.keys())
    test = compile(requires if applies else "True", exercise.path, "eval")

    @st.composite
    def values(draw: st.DrawFn) -> dict[str, Any]:
        drawn: dict[str, Any] = {}
        for name, way in lines.items():
            least, most = [drawn[way.count]] * 2 if isinstance(way.count, str) else way.count
            series = st.lists(_one(way), min_size=int(least), max_size=int(most))
            drawn[name] = draw(_one(way) if way.count == (1, 1) else series)
        return drawn

    def text(drawn: dict[str, Any]) -> str:
        rows = []
        for name, way in lines.items():
            series = [drawn[name]] if way.count == (1, 1) else drawn[name]
            if series or way.separator != "\n":
                rows.append(way.separator.join(map(str, series)) + "\n")
        return "".join(rows)

    def holds(drawn: dict[str, Any]) -> bool:
        return bool(eval(test, {**exercise.given, "input": text(drawn), **drawn}))

    return st.tuples(values().filter(holds).map(text))


def _one(way: TypedValue) -> st.SearchStrategy[Any]:
    if way.choices:
        return st.sampled_from(way.choices)
    if way.type != "text":
        return from_hint(int if way.type == "int" else float, way)
    least = 1 if way.min_size is None else way.min_size
    most = least + MAX_SIZE if way.max_size is None else way.max_size
    return st.text(LETTERS.replace(" ", ""), min_size=least, max_size=most)
