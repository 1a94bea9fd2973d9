import os
import sys

if __name__ == "__main__":
    # `python -m` puts the current folder first, and it may be full of students' files.
    sys.path[:] = [path for path in sys.path if path != os.getcwd()]
    from grader.cli import main

    main(prog_name="grader")
