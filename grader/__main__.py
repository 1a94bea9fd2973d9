import sys

if __name__ == "__main__":
    # `python -m` puts the current folder first, and it may be full of students' files.
    if not sys.flags.safe_path:
        del sys.path[0]
    from grader.cli import main

    main(prog_name="grader")
