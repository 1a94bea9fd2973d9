"""A class's work: from an LMS's zip to marks, reports and exports.

    intake -> gradebook <-> grading (pool, worker) -> marks -> exports, overview -> folder

`batch` joins these steps. Import from the modules themselves: this one loads nothing.
"""
