"""The same twenty cases as check50 checks. It is installed as a checks folder's `__init__.py`."""

import sys
from pathlib import Path

import check50
import check50.py

sys.path.insert(0, str(Path(__file__).parent))
from twenty import passes


def case(index):
    def check():
        if not passes(check50.py.import_("kppv.py"), index):
            raise check50.Failure("wrong answer")

    check.__name__ = check.__doc__ = f"case_{index}"
    return check50.check()(check)


globals().update({f"case_{index}": case(index) for index in range(20)})
