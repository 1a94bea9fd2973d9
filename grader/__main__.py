import sys


def _start_again() -> None:
    """With `-P`. Workers inherit `-E`, and would ignore the variable that does this for them."""
    import os
    import subprocess

    command = [sys.executable, "-P", *sys.orig_argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


if __name__ == "__main__":
    # `python -m` puts the current folder first, and it may be full of students' files.
    if not sys.flags.safe_path:
        del sys.path[0]
        if sys.flags.ignore_environment:
            _start_again()
    from grader.cli import main

    main(prog_name="grader")
