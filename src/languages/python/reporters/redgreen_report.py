"""Collects results, and writes them as the report that Redgreen reads."""

import errno
import json
import os
import socket

FOLDER = os.path.dirname(os.path.abspath(__file__))
# The runner may start in a subfolder. Its workers learn the root from this variable.
ROOT = os.environ.get("REDGREEN_ROOT") or os.getcwd()
START = os.getcwd()
MAX_HEADLINE_CHARS = 300
MAX_MESSAGE_CHARS = 20000
MAX_CAUSES = 10
UNREACHABLE = (errno.ECONNREFUSED, errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENOSPC)
RANK = {"skipped": 0, "passed": 1, "failed": 2}


class Report:
    def __init__(self):
        self.tests = {}
        self.load_failures = []

    def add(self, key, file, titles, status, kind=None, message=""):
        """A test may be reported in parts, such as subtests and teardown. Its first failure stands."""
        known = self.tests.get(key)
        if known is None or RANK[status] > RANK[known["status"]]:
            self.tests[key] = dict(file=file, titles=titles, status=status, **failure(kind, message))

    def add_load_failure(self, file, kind, message):
        self.load_failures.append(dict(file=file, **failure(kind, message)))

    def write(self, is_partial):
        with open(os.path.join(FOLDER, "report.json"), "w") as file:
            tests = list(self.tests.values())
            json.dump({"tests": tests, "loadFailures": self.load_failures, "isPartial": is_partial}, file)


def failure(kind, message):
    half = MAX_MESSAGE_CHARS // 2
    cut = message if len(message) <= MAX_MESSAGE_CHARS else message[:half] + "\n" + message[-half:]
    return {"message": cut, "type": kind} if kind else {"message": cut}


def start_in(folder):
    global ROOT, START
    ROOT = os.environ["REDGREEN_ROOT"] = os.getcwd()
    os.chdir(folder)
    START = os.getcwd()


def relative(path):
    return os.path.relpath(os.path.join(START, str(path)), ROOT)


def headline(error):
    try:
        text = str(error)
    except Exception:
        text = ""
    first_line = text.strip().split("\n")[0][:MAX_HEADLINE_CHARS]
    return type(error).__name__ + (": " + first_line if first_line else "")


def causes(error):
    for _ in range(MAX_CAUSES):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def kind_of(error):
    if isinstance(error, AssertionError):
        return "assertion"
    if type(error).__name__ == "Failed":
        return "timeout" if headline(error).startswith("Failed: Timeout") else "assertion"
    # One that names no file came from compile() or eval() in code that did parse.
    if isinstance(error, SyntaxError) and (error.filename or "").endswith(".py"):
        return "syntax"
    if isinstance(error, ImportError):
        return "environment" if "cannot open shared object" in headline(error) else "import"
    if any(isinstance(it, socket.gaierror) or getattr(it, "errno", None) in UNREACHABLE for it in causes(error)):
        return "environment"
    return "runtime"
