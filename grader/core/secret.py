"""The secret from which every student's numbers are derived. It never leaves this machine."""

import os
import re
from contextlib import suppress
from pathlib import Path

from grader.core.errors import GraderError
from grader.core.i18n import Catalogue
from grader.core.paths import config_folder

_ = Catalogue("core")


def machine_secret() -> bytes:
    """Made on first use. A damaged one is never replaced: all the numbers would change."""
    path = config_folder() / "secret"
    try:
        if not path.exists():
            _create(path)
        digits = path.read_bytes().strip()
    except OSError as error:
        raise GraderError(
            _(
                "The secret for students' own numbers cannot be kept in `{path}` ({reason}). "
                "Set `GRADER_CONFIG` to a folder of yours.",
                path=path,
                reason=error.strerror,
            )
        ) from error
    if not re.fullmatch(rb"[0-9a-f]{64}", digits):
        raise GraderError(
            _(
                "`{path}` is damaged. Restore it from a backup; or delete it and hand out new "
                "stubs, since every student's numbers will change.",
                path=path,
            )
        )
    return bytes.fromhex(digits.decode())


def existing_secret() -> bytes | None:
    """None on a machine that has never drawn a student's own numbers, or can no longer do so."""
    with suppress(GraderError, OSError):
        if (config_folder() / "secret").exists():
            return machine_secret()
    return None


def _create(path: Path) -> None:
    import secrets
    import tempfile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)  # Only its owner can read this file.
    try:
        with open(handle, "wb") as file:
            file.write(secrets.token_hex(32).encode() + b"\n")
            file.flush()
            os.fsync(handle)
        # The file appears whole, and never over another process's. Windows's `rename` does not
        # overwrite, and works on drives that have no links.
        with suppress(FileExistsError):
            (os.rename if os.name == "nt" else os.link)(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
