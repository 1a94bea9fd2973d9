"""A hand calculation once it is loaded."""

from msgspec import Struct


class Calculation(Struct, frozen=True, kw_only=True):
    names: tuple[str, ...]  # the variables that the student fills in
