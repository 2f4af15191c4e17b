"""A pytest plugin. Under xdist the workers judge each failure, and the controller writes the report."""

import os

import pytest
from redgreen_report import Report, headline, kind_of, relative
from redgreen_values import record

# pytest's exit codes for an interrupted run and for an internal error.
STOPPED = (2, 3)
# Options that watch for changes, stop at a failure, or leave out what passed in an earlier run.
TURNED_OFF = ("looponfail", "usepdb", "stepwise", "stepwise_skip", "stepwise_reset", "testmon")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    for name in TURNED_OFF:
        setattr(config.option, name, False)


def pytest_configure(config):
    config.pluginmanager.register(Reporter(config))


def judge(report, error):
    report.redgreen_failure = [kind_of(error), headline(error)]
    record(error, error.__traceback__)


class Reporter:
    def __init__(self, config):
        self.config = config
        self.report = Report()
        self.collected = set()

    def pytest_collection_finish(self, session):
        self.collected.update(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        self.collected.update(ids)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call):
        report = (yield).get_result()
        if report.failed and call.excinfo:
            judge(report, call.excinfo.value)

    def pytest_exception_interact(self, call, report):
        if getattr(report, "when", "collect") == "collect":
            error = call.excinfo.value
            is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
            judge(report, (error.__cause__ or error.__context__ or error) if is_wrapper else error)

    def pytest_collectreport(self, report):
        if report.failed:
            self.report.add_load_failure(self.split(report.nodeid)[0], *failure_of(report))

    def pytest_runtest_logreport(self, report):
        # pytest reports each subtest as it ends, and the test itself after them.
        if report.passed and report.when != "call" or hasattr(report, "context") and not report.failed:
            return
        file, name = self.split(report.nodeid)
        path, bracket, parameters = name.partition("[")
        # pytest 3 puts "()" between a class and its method.
        titles = [title for title in path.split("::") if title != "()"]
        titles[-1] += bracket + parameters
        failure = failure_of(report) if report.failed else ()
        status = report.outcome if report.outcome in ("passed", "failed") else "skipped"
        self.report.add(report.nodeid, file, titles, status, *failure)

    def pytest_sessionfinish(self, exitstatus):
        if not hasattr(self.config, "workerinput"):
            is_missing = not self.collected.issubset(self.report.tests)
            self.report.write(is_partial=is_missing or exitstatus in STOPPED)

    def split(self, nodeid):
        """The file, if there is one, and the name within it. A path may itself hold "::" and "["."""
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        parts = nodeid.split("::")
        for count in range(1, len(parts) + 1):
            path = os.path.join(str(root), "::".join(parts[:count]))
            if os.path.isfile(path):
                return relative(path), "::".join(parts[count:]) or nodeid
        return None, "::".join(parts[1:]) or nodeid


def failure_of(report):
    kind, first_line = getattr(report, "redgreen_failure", (None, ""))
    return kind, first_line + "\n" + report.longreprtext
