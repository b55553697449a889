"""`TestCase`, which runs one test method between its fixtures."""

from __future__ import annotations

from ._assertions import _Assertions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SkipTest(Exception):
    pass


def skip(reason: Any) -> Any:
    def decorate(test: Any) -> Any:
        test.__unittest_skip__ = True
        test.__unittest_skip_why__ = reason if isinstance(reason, str) else ""
        return test

    return decorate(reason) if callable(reason) else decorate


def skipIf(condition: Any, reason: str) -> Any:
    return skip(reason) if condition else lambda test: test


def skipUnless(condition: Any, reason: str) -> Any:
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item.__unittest_expecting_failure__ = True
    return test_item


def _class_name(cls: Any) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


class _Step:
    """A block whose exception is reported for `test`, which is the case or a subtest of it."""

    def __init__(self, case: Any, test: Any) -> None:
        self.case = case
        self.test = test

    def __enter__(self) -> None:
        self.outer, self.case._current = self.case._current, self.test

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        case = self.case
        case._current = self.outer
        result = case._result
        if kind is None or result is None or issubclass(kind, KeyboardInterrupt):
            return False
        details = (kind, error, traceback)
        if case._expects_failure and not issubclass(kind, SkipTest):
            case._expected_failure = details
            return True
        case._is_passing = False
        if issubclass(kind, SkipTest):
            result.addSkip(self.test, str(error))
        elif self.test is not case:
            result.addSubTest(case, self.test, details)
        elif issubclass(kind, case.failureException):
            result.addFailure(case, details)
        else:
            result.addError(case, details)
        return True


class _SubTest:
    def __init__(self, case: Any, message: Any, params: Any) -> None:
        self.test_case = case
        self.params = dict(params)
        for name, value in getattr(case._current, "_all_params", {}).items():
            self.params.setdefault(name, value)
        self._all_params = self.params
        self._message = message

    def _label(self) -> str:
        parts = [] if self._message is ... else [f"[{self._message}]"]
        if self.params:
            parts.append(f"({', '.join([f'{k}={v!r}' for k, v in self.params.items()])})")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._label()}"

    def shortDescription(self) -> Any:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._label()}"


class TestCase(_Assertions):
    _result: Any = None
    _current: Any = None

    def __init__(self, methodName: str = "runTest") -> None:
        if methodName != "runTest" and not hasattr(self, methodName):
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodName = methodName
        self._cleanups = []

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._class_cleanups = []

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append(lambda: function(*args, **kwargs))

    @classmethod
    def addClassCleanup(cls, function: Any, /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append(lambda: function(*args, **kwargs))

    def enterContext(self, cm: Any) -> Any:
        result = cm.__enter__()
        self.addCleanup(cm.__exit__, None, None, None)
        return result

    def doCleanups(self) -> None:
        while self._cleanups:
            with _Step(self, self):
                self._cleanups.pop()()

    def skipTest(self, reason: str) -> None:
        raise SkipTest(reason)

    def subTest(self, msg: Any = ..., **params: Any) -> _Step:
        return _Step(self, _SubTest(self, msg, params))

    def countTestCases(self) -> int:
        return 1

    def id(self) -> str:
        return f"{_class_name(type(self))}.{self._testMethodName}"

    def shortDescription(self) -> str | None:
        doc = getattr(self, self._testMethodName).__doc__
        return doc.strip().split("\n")[0].strip() if doc else None

    def __str__(self) -> str:
        return f"{self._testMethodName} ({self.id()})"

    def __repr__(self) -> str:
        return f"<{_class_name(type(self))} testMethod={self._testMethodName}>"

    def __call__(self, result: Any = None) -> Any:
        return self.run(result)

    def run(self, result: Any = None) -> Any:
        from .runner import TestResult

        result = TestResult() if result is None else result
        method = getattr(self, self._testMethodName)
        skipped: Any = [each for each in (self, method) if hasattr(each, "__unittest_skip__")]
        result.startTest(self)
        self._result = result
        try:
            if skipped:
                result.addSkip(self, skipped[0].__unittest_skip_why__)
            else:
                self._run_between_fixtures(method, result)
        finally:
            self._result = None
            result.stopTest(self)
        return result

    def _run_between_fixtures(self, method: Any, result: Any) -> None:
        should_fail = any(
            [hasattr(each, "__unittest_expecting_failure__") for each in (self, method)]
        )
        self._is_passing = True
        self._expects_failure = False
        self._expected_failure = None
        with _Step(self, self):
            self.setUp()
        if self._is_passing:
            self._expects_failure = should_fail
            with _Step(self, self):
                method()
            self._expects_failure = False
            with _Step(self, self):
                self.tearDown()
        self.doCleanups()
        if not self._is_passing:
            return
        if not should_fail:
            result.addSuccess(self)
        elif self._expected_failure:
            result.addExpectedFailure(self, self._expected_failure)
        else:
            result.addUnexpectedSuccess(self)
