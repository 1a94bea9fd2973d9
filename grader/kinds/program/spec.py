"""The YAML of a program. Its examples and hidden cases hold what is typed, in place of calls."""

import re
from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.course.build import Builder
from grader.course.document import Key
from grader.course.fields import DottedName, Identifier, Spec, text_or_mapping
from grader.course.records import Bounds, Call, Example, Exercise, ValueRules
from grader.course.sources import at
from grader.kinds.function.build import CodeBuilder
from grader.kinds.function.spec import CodeSpec, ExampleSpec, GroupSpec
from grader.kinds.program.records import TypedValue, names_in
from grader.kinds.program.values import values_of

_ = Catalogue("program")

MOST_VALUES = 1000  # The most values in one series.
_RANGE = re.compile(r"(\d{1,9})(?: *- *(\d{1,9}))?")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,99}")


class TypedSpec(Spec):
    """One line that is typed into a program, or a series of them."""

    type: Literal["int", "float", "text"] = Field("int", description="`text` is a word of letters.")
    min: float | None = Field(None, description="The smallest number.")
    max: float | None = Field(None, description="The largest number.")
    min_size: int | None = Field(None, ge=0, description="The least length of a text.")
    max_size: int | None = Field(None, ge=0, description="The greatest length of a text.")
    choices: list[str] | None = Field(
        None, min_length=1, description="The only values to use, as they are typed."
    )
    count: str | None = Field(
        None,
        description="Makes a series: a number of values (`3`), a range (`1-6`), or the name of "
        "the earlier line that says how many.",
    )
    separator: str = Field("", description='Puts the series on one line, as with `" "`.')


TypedLines = Annotated[DottedName | dict[Identifier, TypedSpec], text_or_mapping]
_GENERATE = (
    "What is typed: each line in order, under a name that `count` and `requires` can use. Or "
    "`module.strategy`, which draws the whole text."
)


class ProgramGroupSpec(GroupSpec):
    """Checks of a program that earn their points together, or not at all."""

    generate: TypedLines | None = Field(None, description=_GENERATE)  # type: ignore[assignment]


class ProgramSpec(CodeSpec):
    """`kind: program`: it reads `input()` and prints. The reference is `solutions/ID.py`."""

    generate: TypedLines | None = Field(None, description=_GENERATE)  # type: ignore[assignment]
    groups: dict[Identifier, ProgramGroupSpec] = Field(  # type: ignore[assignment]
        {}, description=CodeSpec.model_fields["groups"].description
    )
    keywords: list[str] = Field(
        [],
        description="With `output: values`: the words or phrases that are values, as numbers are.",
    )
    may_print: list[float] = Field(
        [],
        description="With `output: values`: numbers that a sentence may hold besides the answer, "
        "such as the 20 of `12/20`.",
    )


def build(builder: Builder) -> Exercise:
    spec, document = builder.spec_as(ProgramSpec), builder.document
    if "tests" in spec.model_fields_set:
        text = _("`{key}` is not for `kind: {kind}`. Remove it.", key="tests", kind="program")
        document.complain(("tests",), text)
    # `choices` are typed at a keyboard, so quotes round a number leave no doubt here.
    choices = {line for key, line in document.lines.items() if key[-2:-1] == ("choices",)}
    document.remarks = [remark for remark in document.remarks if remark.line not in choices]
    exercise = _ProgramBuilder(builder, ()).build()
    exercise = replace(exercise, file=exercise.module and f"{exercise.module}.py")
    lines = {name for g in exercise.groups if isinstance(g.generate, dict) for name in g.generate}
    if spec.requires and lines & names_in(spec.requires):
        # It can be tested only while inputs are drawn: a hidden case is a text, without names.
        exercise = replace(exercise, requires=None, details=spec.requires.strip())
    if spec.output == "values":
        return replace(exercise, value_rules=_value_rules(builder, exercise))
    for key in spec.model_fields_set & {"keywords", "may_print"}:
        document.complain((key,), _("`{key}` needs `output: values`.", key=key))
    return exercise


def _value_rules(builder: Builder, exercise: Exercise) -> ValueRules:
    spec, document = builder.spec_as(ProgramSpec), builder.document
    for index, word in enumerate(spec.keywords):
        if not any(map(str.isalpha, word)):
            document.complain(("keywords", index), _("A keyword must have letters."))
    picks = not exercise.examples  # Without an example, the stricter rule is the safer one.
    for index, example in enumerate(exercise.examples):
        printed = values_of(example.returns[0], spec.keywords)
        typed = values_of(example.call.source, spec.keywords)
        picks |= any(value in typed for value in printed)
        if example.returns[0].strip() and not printed:
            text = _("This example prints no number. List the words that count in `keywords`.")
            document.complain(("examples", index, "prints"), text)
        elif typed and len(printed) > len(typed) and all(value in printed for value in typed):
            text = _(
                "This example repeats what is typed, so students have to repeat it too. If they "
                "need not, take it out of the example and the reference."
            )
            document.remarks.append(exercise.problem(example.call.line, text))
    return ValueRules(tuple(spec.keywords), tuple(spec.may_print), picks)


class _ProgramBuilder(CodeBuilder):
    def _call(self, key: Key, source: str) -> Call:
        return Call(source, self.document.line(key))

    def _example(self, key: Key, spec: ExampleSpec) -> Example:
        if spec.prints is None or spec.model_fields_set - {"input", "prints"}:
            raise InputError(_("Give this example `input` and `prints`, and nothing else."))
        return Example(self._call(key, spec.input or ""), (spec.prints,))

    def _generate(self, key: Key, spec: GroupSpec) -> str | dict[str, str | Bounds] | None:
        if not isinstance(spec.generate, dict):
            return super()._generate(key, spec)
        if not spec.generate:
            text = _("List the lines that are typed, as in `{example}`.", example="n: {min: 0}")
            self.document.complain(key, text)
        lines: dict[str, str | Bounds] = {}
        for name, line in spec.generate.items():
            assert isinstance(line, TypedSpec)
            with at(self.document, *key, name):
                lines[name] = _typed(line, lines)
        return lines


def _typed(spec: TypedSpec, earlier: dict[str, str | Bounds]) -> TypedValue:
    keys = spec.model_fields_set
    unused = {"min", "max"} if spec.type == "text" else {"min_size", "max_size"}
    unused |= {"min", "max", "min_size", "max_size"} if spec.choices else set()
    unused |= set() if spec.count else {"separator"}
    if idle := keys & unused:
        raise InputError(
            _(
                "`{key}` has no effect here. Lengths are for `type: text`, `separator` is for a "
                "`count`, and `choices` takes no bounds.",
                key=min(idle),
            )
        )
    # `requires` and `count` see a whole number as a number.
    choices = tuple(int(text) if _WHOLE.fullmatch(text) else text for text in spec.choices or ())
    return TypedValue(
        **spec.model_dump(include={"min", "max", "min_size", "max_size", "type"}),
        choices=choices or None,
        count=_count(spec.count or "1", earlier),
        separator=spec.separator or "\n",
    )


def _count(text: str, earlier: dict[str, str | Bounds]) -> tuple[int, int] | str:
    way = earlier.get(text)
    if found := _RANGE.fullmatch(text):
        least, most = int(found[1]), int(found[2] or found[1])
        if least <= most <= MOST_VALUES:
            return least, most
    elif isinstance(way, TypedValue) and way.type == "int" and way.count == (1, 1):
        ends = way.choices or (way.min, way.max)
        if all(isinstance(end, int | float) and 0 <= end <= MOST_VALUES for end in ends):
            return text
    raise InputError(
        _(
            "`count` is a number, a range such as `1-6`, or the name of an earlier whole number "
            "that has a `min` and a `max`. It must stay between 0 and {most}.",
            most=MOST_VALUES,
        )
    )
