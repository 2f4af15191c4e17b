"""Starts a test runner as `python -m` would, with a reporter attached. Arguments: the runner, then its own."""

import importlib.util
import os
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


def run_unittest(runner, args):
    import redgreen_unittest

    redgreen_unittest.attach()
    sys.argv[1:] = [arg for arg in args if arg not in ("-f", "--failfast")]
    if runner == "unittest":
        runpy.run_module("unittest", run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(runner, run_name="__main__")


if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    if sys.argv[1] == "pytest":
        run_pytest(sys.argv[2:])
    else:
        run_unittest(sys.argv[1], sys.argv[2:])
