"""Faulty adapters, and faulty `also` values on a part of the answer."""

from tests.authoring.faulty import DRAWN, EXPECTED, FILES, YAML, add

FILES["exercises/ties.py"] = """
    def by_length(answer, expected, words):
        return sorted(answer) == sorted(expected) and [*map(len, answer)] == [*map(len, expected)]

    def with_sum(answer, expected, n):
        return sum(answer) == n
"""


def tied(id, part, returns, also, refused=False):
    example = f"  - call: f(['a', 'bb', 'c']){part}\n    returns: {returns}\n    also: [{also}]\n"
    add(
        id,
        f"{DRAWN}accept: ties.by_length\nexamples:\n{example}",
        "def f(words: list[str]):\n    return sorted(words, key=len)\n",
        ("also", f"{YAML}:9", "no answer with this part") if refused else None,
    )


tied("tied_item", "[0]", "\"'a'\"", "\"'c'\"")
tied("tied_letter", "[0][0]", "\"'a'\"", "\"'c'\"")
tied("tied_slice", "[:1]", "['a']", "['c']")
tied("untied_item", "[0]", "\"'a'\"", "\"'bb'\"", refused=True)
tied("untied_slice", "[:2]", "['a', 'c']", "['c', 'bb']", refused=True)
SPLIT = f"{DRAWN}accept: ties.with_sum\nexamples:\n  - {{call: 'f(3)[0]', returns: 3, also: [1]}}\n"
WHOLE = "def f(n: int):\n    return [n]\n"
add("part_unproven", SPLIT, WHOLE, ("also", f"{YAML}:7", "solutions/alternatives/part_unproven/"))
add("part_proven", SPLIT, WHOLE, other="def f(n): return [1, n - 1]")

SWAPPED = "def f(words): return [[len(w), w] for w in words]"
SWAP = "def g(f, words):\n    return [[w, n] for n, w in f(words)]\n"
ADAPTER = "exercises/adapters/ID.py"


def convention(id, adapter, expect=None, slip=SWAPPED, sample=None, later=True):
    """`f` makes rows, and a later `g` reverses them."""
    add(
        id,
        f"{DRAWN}draws: 20\nmistakes:\n  slip:\n    hint: H\n    adapter: adapters/{id}.py",
        "def f(words: list[str]):\n    return [[w, len(w)] for w in words]\n",
        expect and ("adapters", *expect),
        slip=slip,
    )
    FILES[f"exercises/adapters/{id}.py"] = adapter
    if sample:
        FILES[f"solutions/adapted/{id}/slip.py"] = sample.replace("ID", id)
    if later:
        add(
            f"{id}_g",
            f"kind: function\nfunction: g\nuses: [{id}]\n{DRAWN}draws: 20\nmistakes: {{same: H}}",
            f"from {id} import f\ndef g(words: list[str]):\n    return f(words)[::-1]\n",
            same=f"from {id} import f\ndef g(words): return f(words)",
        )
        del EXPECTED[f"{id}_g"]


convention("columns", SWAP)
convention(
    "keys",
    "def g(f, words): return [[row['word'], row['n']] for row in f(words)]",
    slip="def f(words): return [{'n': len(w), 'word': w} for w in words]",
)
convention("identity", "\ndef g(f, words): return f(words)", (f"{ADAPTER}:2", "loses marks"))
convention("bad_call", "def g(words): pass", (f"{ADAPTER}:1", "gives TypeError"))
convention("misnamed", SWAP.replace("g(", "gg("), (f"{ADAPTER}:1", "these names: `g`"))
convention("unloadable", SWAP + "import absent\n", (f"{ADAPTER}:3", "ModuleNotFoundError"))
convention("last", SWAP, (f"{YAML}:9", "never used"), later=False)
convention(
    "generous",
    "def g(f, words): return [[w, len(w)] for w in words[::-1] if len(f(words))]",
    (f"{ADAPTER}:1", "a wrong `g` (`same`) gets full marks"),
)
convention("hiding", SWAP.replace("f(words)", "f(words[:])"), (f"{ADAPTER}:1", "`words.clear()`"))
convention("incomplete", SWAP, (f"{ADAPTER}:1", "Add `h` to this adapter"))
add(
    "incomplete_h",
    f"kind: function\nfunction: h\nuses: [incomplete]\n{DRAWN}draws: 20",
    "from incomplete import f\ndef h(words: list[str]): return f(words + words)",
)

NEGATED = "def f(words): return [[w, -len(w)] for w in words]"
NEGATE = "def g(f, words): return [[w, -n] for w, n in f(words)]"
KEPT = "from ID import f\ndef g(words): return f(words)[::-1]"
convention("no_sample", NEGATE, (f"{YAML}:9", "solutions/adapted/no_sample/slip.py"), NEGATED)
convention("sampled", NEGATE, None, NEGATED, KEPT)
convention("against_sample", SWAP, (f"{ADAPTER}:1", "loses marks"), NEGATED, KEPT)
convention(
    "needless",
    "def g(f, words): return f(words)",
    (f"{YAML}:9", "without this adapter"),
    NEGATED,
    "def g(words): return [[w, len(w)] for w in words[::-1]]",
)
