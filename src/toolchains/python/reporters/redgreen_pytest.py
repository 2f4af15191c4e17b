"""A pytest plugin. Under xdist the workers judge each failure, and the controller writes the report."""

import os

import pytest
from redgreen_report import Report, headline, kind_of, relative
from redgreen_values import record


def pytest_configure(config):
    config.pluginmanager.register(Reporter(config))


def judge(report, error):
    report.redgreen_failure = [kind_of(error), headline(error)]
    record(error, error.__traceback__)


class Reporter:
    def __init__(self, config):
        self.config = config
        self.report = Report()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call):
        report = (yield).get_result()
        if report.failed and call.excinfo:
            judge(report, call.excinfo.value)

    def pytest_exception_interact(self, call, report):
        if report.when == "collect":
            error = call.excinfo.value
            is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
            judge(report, (error.__cause__ or error.__context__ or error) if is_wrapper else error)

    def pytest_collectreport(self, report):
        if report.failed:
            self.report.add_load_failure(self.file_of(report), *failure_of(report))

    def pytest_runtest_logreport(self, report):
        # pytest reports each subtest as it ends, and the test itself after them.
        if report.passed and report.when != "call" or hasattr(report, "context") and not report.failed:
            return
        path, bracket, parameters = report.nodeid.partition("[")
        titles = path.split("::")[1:] or [path]
        titles[-1] += bracket + parameters
        failure = failure_of(report) if report.failed else ()
        status = report.outcome if report.outcome in ("passed", "failed") else "skipped"
        self.report.add(report.nodeid, self.file_of(report), titles, status, *failure)

    def pytest_sessionfinish(self):
        if not hasattr(self.config, "workerinput"):
            self.report.write()

    def file_of(self, report):
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        path = os.path.join(str(root), report.nodeid.split("::")[0])
        return relative(path) if os.path.isfile(path) else None


def failure_of(report):
    kind, first_line = getattr(report, "redgreen_failure", (None, ""))
    return kind, first_line + "\n" + report.longreprtext
