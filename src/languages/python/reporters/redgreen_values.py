"""Logs the variables of the repository's own frames at a failure, when the debug stage asks for them."""

import inspect
import json
import linecache
import os
import reprlib
import traceback

from redgreen_report import headline, relative

LOG = os.environ.get("REDGREEN_THROWS")
MAX_FRAMES = 5
MAX_VARIABLES = 20
MAX_TEXT_CHARS = 200

SHORT = reprlib.Repr()
SHORT.maxstring = SHORT.maxother = MAX_TEXT_CHARS
SHORT.maxlist = SHORT.maxtuple = SHORT.maxset = SHORT.maxdict = 12
SHORT.maxlevel = 3


def record(error, trace):
    if not LOG:
        return
    own = [(frame, line) for frame, line in traceback.walk_tb(trace) if is_own(frame.f_code.co_filename)]
    frames = [describe(frame, line) for frame, line in reversed(own[-MAX_FRAMES:])]
    with open(LOG, "a") as log:
        log.write(json.dumps({"error": headline(error), "frames": frames}) + "\n")


def is_own(filename):
    return not filename.startswith("<") and relative(filename).split(os.sep)[0] not in ("..", ".venv")


def describe(frame, line):
    filename = frame.f_code.co_filename
    variables = [(name, value) for name, value in frame.f_locals.items() if is_data(name, value)]
    return {
        "path": relative(filename),
        "line": line,
        "function": frame.f_code.co_name,
        "code": linecache.getline(filename, line).strip()[:MAX_TEXT_CHARS],
        "variables": [{"name": name, "value": show(value)} for name, value in variables[:MAX_VARIABLES]],
    }


def is_data(name, value):
    is_definition = inspect.ismodule(value) or inspect.isclass(value) or inspect.isroutine(value)
    return name.isidentifier() and not name.startswith("__") and not is_definition


def show(value):
    try:
        return SHORT.repr(value)[:MAX_TEXT_CHARS]
    except Exception:
        return "<%s>" % type(value).__name__
