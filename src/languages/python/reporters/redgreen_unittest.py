"""Makes unittest's text runner report each test, and its discovery keep to the chosen files."""

import json
import os
import sys
import unittest

from redgreen_report import FOLDER, Report, headline, kind_of, relative
from redgreen_values import record

REPORT = Report()
# The file and the error of each module that did not import, by its name. unittest keeps only their text.
UNLOADED = {}


def attach():
    with open(os.path.join(FOLDER, "files.json"), encoding="utf-8") as file:
        chosen = set(json.load(file))
    loader = unittest.TestLoader
    matches, imports = loader._match_path, loader._get_module_from_name

    def match_path(self, path, full_path, pattern):
        return (not chosen or relative(full_path) in chosen) and matches(self, path, full_path, pattern)

    def get_module_from_name(self, name):
        try:
            return imports(self, name)
        except BaseException as error:
            path = os.path.join(self._top_level_dir, *name.split(".")) + ".py"
            UNLOADED[name] = (relative(path) if os.path.isfile(path) else None, error)
            raise

    loader._match_path, loader._get_module_from_name = match_path, get_module_from_name
    make_result = unittest.TextTestRunner._makeResult

    # A runner may bring a result class of its own, as Django's does to show SQL.
    def make_reporting_result(self):
        result = make_result(self)
        result.__class__ = type("Result", (Reporting, type(result)), {})
        return result

    unittest.TextTestRunner._makeResult = make_reporting_result


class Reporting:
    def addSuccess(self, test):
        super().addSuccess(test)
        add(test, "passed")

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        add(test.test_case if isinstance(test, unittest.case._SubTest) else test, "skipped")

    def addExpectedFailure(self, test, err):
        super().addExpectedFailure(test, err)
        add(test, "skipped")

    def addUnexpectedSuccess(self, test):
        super().addUnexpectedSuccess(test)
        add(test, "failed", "assertion", "It is marked as an expected failure, and it passed.")

    def addFailure(self, test, err):
        super().addFailure(test, err)
        add_failure(test, err, self._exc_info_to_string(err, test))

    def addError(self, test, err):
        super().addError(test, err)
        if not isinstance(test, unittest.loader._FailedTest):
            return add_failure(test, err, self._exc_info_to_string(err, test))
        file, error = UNLOADED.get(test._testMethodName, (None, err[1]))
        record(error, error.__traceback__)
        REPORT.add_load_failure(file, kind_of(error), headline(error) + "\n" + str(err[1]))

    def addSubTest(self, test, subtest, err):
        super().addSubTest(test, subtest, err)
        if err:
            add_failure(test, err, "%s\n%s" % (subtest, self._exc_info_to_string(err, test)))

    def stopTestRun(self):
        super().stopTestRun()
        # unittest also gets here while an exception, such as SystemExit from a fixture, ends the run.
        REPORT.write(is_partial=bool(self.shouldStop or sys.exc_info()[0]))


def add_failure(test, err, text):
    record(err[1], err[2])
    add(test, "failed", kind_of(err[1]), headline(err[1]) + "\n" + text)


def add(test, *outcome):
    module = type(test).__module__
    source = getattr(sys.modules.get(module), "__file__", None)
    name = test.id()
    # Doctests and failed class fixtures are instances of the standard library's own classes.
    if source and name.startswith(module + ".") and not relative(source).startswith(".."):
        file, titles = relative(source), name[len(module) + 1 :].split(".", 1)
    else:
        file, titles = None, [name]
    REPORT.add(name, file, titles, *outcome)
