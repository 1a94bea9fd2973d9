"""Files that are worth a look for copying. It proves nothing, and never changes a mark.

Code becomes tokens, without comments, docstrings or the names that the student chose. Every run of
RUN tokens is a fingerprint. Those of the stub, and of the course's own solutions and mistakes, are
dropped. Two files are a pair when they share fingerprints that few students have. Files that are
nearly the same throughout make a cluster, however many they are. A fingerprint leads to a few files
only, so comparing a class takes linear time.
"""

import builtins
import heapq
import keyword
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from msgspec import Struct

from grader.course.records import Task

RUN = 12
LEAST_SHARED = 50  # Two files must share this many fingerprints, which is about six lines.
LEAST_SHARE = 0.6  # They must also share this much of the unusual code of the file that has less.
# A cluster shares this much of the longer file, since honest students share idioms too.
CLUSTER_SHARE = 0.85
LEAST_CLUSTER = 3
MOST_HOLDERS = 12

# Each match is a token in its group, or else something to skip.
_TOKEN = re.compile(
    r"""\s*(?:(\.?\w+|[^\s#'"]|"(?!"")[^"\n]*"|'(?!'')[^'\n]*')"""
    r"""|\#.*|\"\"\"[\s\S]*?(?:\"\"\"|\Z)|'''[\s\S]*?(?:'''|\Z)|['"]|\Z)"""
)


class Resemblance(Struct, frozen=True):
    """A pair, or a cluster."""

    files: tuple[int, ...]  # indices in the texts
    share: float  # In a cluster, it is the share of the file that is furthest from the first.
    shared: frozenset[int]  # How many fingerprints they share.


class Fingerprints:
    """Those of a class's files."""

    def __init__(self, prints: Sequence[Sequence[int]]) -> None:
        self._prints = prints
        self._holders = Counter(chain.from_iterable(prints))
        self._few = min(MOST_HOLDERS, max(4, len(prints) // 6))

    def pairs(
        self, limit: int, clusters: Sequence[Resemblance] = ()
    ) -> tuple[list[Resemblance], int]:
        """The closest pairs, and how many there are in all. Files of one cluster make no pair."""
        firsts = {index: cluster.files[0] for cluster in clusters for index in cluster.files}
        holders, few = self._holders, self._few
        earlier: dict[int, list[int]] = defaultdict(list)
        sizes, found = [], []
        for index, own in enumerate(self._prints):
            rare = [mark for mark in own if holders[mark] <= few]
            sizes.append(len(rare))
            lists = [earlier[mark] for mark in rare if holders[mark] > 1]
            for other, count in Counter(chain.from_iterable(lists)).items():
                share = count / min(sizes[other], len(rare))
                apart = firsts.get(other, other) != firsts.get(index, index)
                if apart and count >= LEAST_SHARED and share >= LEAST_SHARE:
                    found.append((share * count, -other, -index, share))
            for holding in lists:
                holding.append(index)
        closest = []
        for _weight, a, b, share in heapq.nlargest(limit, found):
            both = {*self._prints[-a]} & {*self._prints[-b]}
            closest.append(
                Resemblance((-a, -b), share, frozenset(m for m in both if holders[m] <= few))
            )
        return closest, len(found)

    def clusters(self) -> list[Resemblance]:
        """Largest first. A cluster is a file, and the longer ones that add little to its code."""
        prints, holders = self._prints, self._holders
        starters: dict[int, list[int]] = defaultdict(list)  # The keys are fingerprints.
        shares: dict[int, dict[int, float]] = {}  # Each cluster's first file, then each file.
        for index in sorted(range(len(prints)), key=lambda index: len(prints[index])):
            common = [mark for mark in prints[index] if holders[mark] >= LEAST_CLUSTER]
            if len(common) < max(LEAST_SHARED, CLUSTER_SHARE * len(prints[index])):
                continue
            # Copies have the same rarest fingerprints, and come close together in this order.
            rarest = sorted(sorted(common), key=holders.__getitem__)[: 2 * RUN]
            near = Counter(chain.from_iterable(starters[mark][-MOST_HOLDERS:] for mark in rarest))
            own = set(common)
            fits = [(len(own.intersection(prints[i])), i) for i, _hits in near.most_common(3)]
            count, first = max(fits, default=(0, index))
            if (share := count / len(prints[index])) >= CLUSTER_SHARE:
                shares[first][index] = share
            else:
                shares[index] = {index: 1}
                for mark in rarest:
                    starters[mark].append(index)
        large = [files for files in shares.values() if len(files) >= LEAST_CLUSTER]
        large.sort(key=len, reverse=True)
        return [Resemblance((*c,), min(c.values()), self._held_by_most(c)) for c in large]

    def _held_by_most(self, files: Collection[int]) -> frozenset[int]:
        counts = Counter(chain.from_iterable(self._prints[index] for index in files))
        return frozenset(mark for mark, count in counts.items() if 2 * count > len(files))


class _Codes(dict[str, int]):
    """Token -> number. All the names that a student is free to choose have the same one."""

    def __init__(self, fixed: set[str]) -> None:
        self.fixed = fixed

    def __missing__(self, token: str) -> int:
        free = token.isidentifier() and token not in self.fixed
        quoted = token[0] in "'\""
        self[token] = code = 0 if free else hash(("", token[1:-1]) if quoted else token)
        return code


class Fingerprinter:
    def __init__(self, task: Task, stub: str) -> None:
        names = {name for e in task.everything for name in e.names}
        # These built-ins are more often a beginner's variables.
        self._codes = _Codes(
            {*keyword.kwlist, *names, *dir(builtins)} - {"_", "type", "list", "id"}
        )
        self._stub = {line for line in stub.split("\n") if not re.search("\"\"\"|'''", line)}
        known = [s.source for e in task.everything for s in (e.reference, *e.alternatives)]
        known += [s.source for e in task.everything for m in e.mistakes for s in m.solutions]
        self._known = {mark for text in (stub, *known) for mark in self._prints(text)}

    def _own(self, text: str) -> str:
        """With the stub's lines emptied, also those to which the student only added a comment."""
        stub = self._stub
        lines = [
            "" if line in stub or (line.partition("#")[0].rstrip() or line) in stub else line
            for line in text.split("\n")
        ]
        return "\n".join(lines)

    def _prints(self, text: str) -> list[int]:
        codes = list(map(self._codes.__getitem__, filter(None, _TOKEN.findall(self._own(text)))))
        return list(map(hash, zip(*(codes[start:] for start in range(RUN)), strict=False)))

    def fingerprints(self, texts: Iterable[str]) -> Fingerprints:
        return Fingerprints([array("q", set(self._prints(text)) - self._known) for text in texts])

    def lines(self, text: str, shared: frozenset[int]) -> list[tuple[int, str, bool]]:
        """The student's own lines: number, text, and whether it is in a shared run."""
        own, line, position = self._own(text), 1, 0
        places: list[int] = []
        for match in _TOKEN.finditer(own):
            if match[1]:
                line += own.count("\n", position, match.start(1))
                position = match.start(1)
                places.append(line)
        starts = [i for i, mark in enumerate(self._prints(text)) if mark in shared]
        marked = {line for start in starts for line in places[start : start + RUN]}
        return [
            (number, row, number in marked)
            for number, (row, kept) in enumerate(
                zip(text.split("\n"), own.split("\n"), strict=True), 1
            )
            if kept.strip(" \t\"'") or row.startswith(("def ", "class "))
        ]
