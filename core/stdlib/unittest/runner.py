"""Collects the results of tests, and prints them."""

from __future__ import annotations

import sys
import time

from _model import format_exception

from .loader import TestSuite, defaultTestLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_THICK_RULE = "=" * 70
_THIN_RULE = "-" * 70


class TestResult:
    __module__ = "unittest.result"

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures = []
        self.errors = []
        self.skipped = []
        self.expectedFailures = []
        self.unexpectedSuccesses = []
        self.testsRun = 0
        self.failfast = False
        self.shouldStop = False

    def _announce(self, test: Any, letter: str, word: str) -> None:
        """Hears of each outcome, as a letter and as a word."""

    def _add_problem(self, problems: Any, test: Any, err: Any) -> None:
        problems.append((test, format_exception(err[1])))
        self.shouldStop = self.shouldStop or self.failfast
        self._announce(test, *(("F", "FAIL") if problems is self.failures else ("E", "ERROR")))

    def startTest(self, test: Any) -> None:
        self.testsRun += 1

    def stopTest(self, test: Any) -> None:
        pass

    def stop(self) -> None:
        self.shouldStop = True

    def addSuccess(self, test: Any) -> None:
        self._announce(test, ".", "ok")

    def addFailure(self, test: Any, err: Any) -> None:
        self._add_problem(self.failures, test, err)

    def addError(self, test: Any, err: Any) -> None:
        self._add_problem(self.errors, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        is_failure = issubclass(err[0], test.failureException)
        self._add_problem(self.failures if is_failure else self.errors, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))
        self._announce(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, format_exception(err[1])))
        self._announce(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)
        self._announce(test, "u", "unexpected success")

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)


class TextTestResult(TestResult):
    def __init__(self, stream: Any, descriptions: Any, verbosity: int) -> None:
        super().__init__()
        self.stream = stream
        self.descriptions = descriptions
        self._verbosity = verbosity
        # The test whose name stands on the last line, still without its outcome.
        self._awaited = None

    def _write(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()

    def getDescription(self, test: Any) -> str:
        summary = test.shortDescription()
        return f"{test}\n{summary}" if self.descriptions and summary else str(test)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self._verbosity > 1:
            self._write(self.getDescription(test) + " ... ")
            self._awaited = test

    def _announce(self, test: Any, letter: str, word: str) -> None:
        if self._verbosity == 1:
            self._write(letter)
        elif self._verbosity > 1:
            if test is not self._awaited:
                margin = "  " if hasattr(test, "test_case") else ""
                ending = "" if self._awaited is None else "\n"
                self._write(f"{ending}{margin}{self.getDescription(test)} ... ")
            self._write(word + "\n")
            self._awaited = None

    def printErrors(self) -> None:
        self._write("\n" if self._verbosity > 0 else "")
        for word, problems in (("ERROR", self.errors), ("FAIL", self.failures)):
            for test, text in problems:
                title = f"{word}: {self.getDescription(test)}"
                self._write(f"{_THICK_RULE}\n{title}\n{_THIN_RULE}\n{text}\n")
        self._write(_THICK_RULE + "\n" if self.unexpectedSuccesses else "")
        for test in self.unexpectedSuccesses:
            self._write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")


class TextTestRunner:
    def __init__(
        self, stream=None, descriptions=True, verbosity=1, failfast=False, *, resultclass=None
    ):
        self.stream = sys.stderr if stream is None else stream
        self.descriptions = descriptions
        self.verbosity = verbosity
        self.failfast = failfast
        self.resultclass = resultclass or TextTestResult

    def run(self, test: Any) -> Any:
        result = self.resultclass(self.stream, self.descriptions, self.verbosity)
        result.failfast = self.failfast
        start = time.perf_counter()
        test(result)
        seconds = time.perf_counter() - start
        result.printErrors()
        tallies = (
            ("failures", result.failures),
            ("errors", result.errors),
            ("skipped", result.skipped),
            ("expected failures", result.expectedFailures),
            ("unexpected successes", result.unexpectedSuccesses),
        )
        counts = ", ".join([f"{title}={len(tests)}" for title, tests in tallies if tests])
        verdict = ("OK" if result.wasSuccessful() else "FAILED") + (counts and f" ({counts})")
        ran = f"Ran {result.testsRun} test{'s' * (result.testsRun != 1)} in {seconds:.3f}s"
        self.stream.write(f"{_THIN_RULE}\n{ran}\n\n{verdict}\n")
        self.stream.flush()
        return result


class main:
    """Runs a module's tests, or those that the command line names."""

    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: Any = None,
        testRunner: Any = TextTestRunner,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: Any = None,
    ) -> None:
        module = sys.modules[module] if isinstance(module, str) else module
        program, *words = sys.argv if argv is None else argv
        names = []
        for word in words:
            if word in ("-v", "--verbose", "-q", "--quiet"):
                verbosity = 2 if "v" in word else 0
            elif word in ("-f", "--failfast"):
                failfast = True
            elif word.startswith("-"):
                print(f"{program}: error: unrecognized arguments: {word}", file=sys.stderr)
                raise SystemExit(2)
            else:
                names.append(word)
        names = names or ([defaultTest] if isinstance(defaultTest, str) else defaultTest)
        if names:
            self.test: TestSuite = testLoader.loadTestsFromNames(names, module)
        else:
            self.test = testLoader.loadTestsFromModule(module)
        if isinstance(testRunner, type):
            testRunner = testRunner(verbosity=verbosity, failfast=failfast)
        self.result = testRunner.run(self.test)
        if exit:
            raise SystemExit(not self.result.wasSuccessful())
