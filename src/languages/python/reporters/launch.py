"""Starts a test runner as Python would, with a reporter attached.

Arguments: the folder to run in, the runner's module or script, then the runner's own.
"""

import importlib.util
import os
import re
import runpy
import sys

import redgreen_report


def run_pytest(args):
    cache = os.path.join(redgreen_report.FOLDER, "cache")
    flags = ["-p", "redgreen_pytest", "--continue-on-collection-errors", "--maxfail=0", "--tb=short"]
    flags += ["-o", "cache_dir=" + cache]
    # A run of a few files would fall short of the coverage that the whole suite must reach.
    if importlib.util.find_spec("pytest_cov"):
        flags.append("--no-cov")
    sys.argv[1:] = args + flags
    runpy.run_module("pytest", run_name="__main__", alter_sys=True)


def is_left_out(before, arg):
    """A run must not stop at a failure. Tests that ran in other processes would be reported without their errors."""
    is_count = before == "--parallel" and re.fullmatch(r"\d+|auto", arg)
    return is_count or re.fullmatch("-f|--failfast|--parallel(=.*)?", arg)


def run_unittest(program, args):
    is_script = program.endswith(".py")
    if is_script:
        sys.path[0] = os.path.dirname(os.path.abspath(program))
    import redgreen_unittest

    redgreen_unittest.attach()
    sys.argv[1:] = [arg for before, arg in zip([""] + args, args) if not is_left_out(before, arg)]
    if is_script:
        runpy.run_path(os.path.abspath(program), run_name="__main__")
    else:
        runpy.run_module(program, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    redgreen_report.start_in(sys.argv[1])
    sys.path.insert(0, os.getcwd())
    if sys.argv[2] == "pytest":
        run_pytest(sys.argv[3:])
    else:
        run_unittest(sys.argv[2], sys.argv[3:])
