"""Faulty exercises whose function prints."""

from tests.authoring.faulty import DRAWN, REFERENCE, YAML, add

PRINTS, SHOWS = "examples: [{call: f(3), prints: 6}]\n", "def f(n: int):\n    print(n + n)\n"
add(
    "output_unchecked",
    DRAWN + "examples: [{call: f(3), returns: None}]",
    SHOWS,
    ("constants", f"{YAML}:5", "Give an example `prints`"),
)
add(
    "output_contradicted",
    DRAWN + PRINTS.replace("6", "7"),
    SHOWS,
    ("reference", f"{YAML}:5", "`'7'` is printed, but the reference prints `'6\\n'`"),
)
add(
    "result_not_shown",
    DRAWN + PRINTS,
    SHOWS + "    return n\n",
    ("reference", f"{REFERENCE}:1", "also returns `3`"),
)
add(
    "long_output",
    "hidden: [f('a' * 10001)]\n" + PRINTS,
    SHOWS,
    ("reference", f"{REFERENCE}:1", "more than 20000 characters"),
)
add(
    "much_output",
    "generate: {n: {min: 2000}}\nexamples: [{call: f(1), prints: a}]",
    "def f(n: int):\n    print('a' * n)\n",
    ("reference", f"{YAML}:4", "the most is 100000"),
)
add(
    "constant_output",
    "hidden: [f(4)]\n" + PRINTS,
    SHOWS,
    ("constants", f"{YAML}:4", "examples, then `print('8\\n')`"),
)
add(
    "mutant_output",
    "hidden: [f(4), f(50), f(9)]\n" + PRINTS,
    "def f(n: int):\n    print(n + n if n < 20 else n)\n",
    ("mutants", f"{REFERENCE}:2", "n < 19"),
)
