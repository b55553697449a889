"""Finds tests in modules and classes, and gathers them into suites."""

from __future__ import annotations

import sys

from _model import ModuleType

from .case import SkipTest, TestCase, _class_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Fixture:
    """Stands for a class's or a module's fixture in a result."""

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    def shortDescription(self) -> None:
        return None

    def __str__(self) -> str:
        return self.description


def _run_fixture(function: Any, description: str, result: Any) -> bool:
    try:
        if function is not None:
            function()
    except SkipTest as reason:
        result.addSkip(_Fixture(description), str(reason))
    except Exception as error:
        result.addError(_Fixture(description), (type(error), error, error.__traceback__))
    else:
        return True
    return False


def _runs_of(tests: Any, key: Any) -> list[tuple[Any, list[Any]]]:
    runs = []
    for test in tests:
        if not runs or runs[-1][0] != key(test):
            runs.append((key(test), []))
        runs[-1][1].append(test)
    return runs


def _run_class(cls: Any, tests: Any, result: Any) -> None:
    has_fixtures = issubclass(cls, TestCase) and not hasattr(cls, "__unittest_skip__")
    name = _class_name(cls)
    if not has_fixtures or _run_fixture(cls.setUpClass, f"setUpClass ({name})", result):
        for test in tests:
            if not result.shouldStop:
                test(result)
        if has_fixtures:
            _run_fixture(cls.tearDownClass, f"tearDownClass ({name})", result)
    while has_fixtures and cls._class_cleanups:
        _run_fixture(cls._class_cleanups.pop(), f"tearDownClass ({name})", result)


class TestSuite:
    __module__ = "unittest.suite"

    def __init__(self, tests: Any = ()) -> None:
        self._tests = list(tests)

    def addTest(self, test: Any) -> None:
        self._tests.append(test)

    def addTests(self, tests: Any) -> None:
        self._tests += tests

    def __iter__(self) -> Any:
        return iter(self._tests)

    def _cases(self) -> list[Any]:
        return [
            c for test in self for c in (test._cases() if isinstance(test, TestSuite) else [test])
        ]

    def countTestCases(self) -> int:
        return len(self._cases())

    def __call__(self, result: Any) -> Any:
        return self.run(result)

    def run(self, result: Any) -> Any:
        for name, tests in _runs_of(self._cases(), lambda test: type(test).__module__):
            module = sys.modules.get(name)
            if _run_fixture(getattr(module, "setUpModule", None), f"setUpModule ({name})", result):
                for cls, own in _runs_of(tests, type):
                    if not result.shouldStop:
                        _run_class(cls, own, result)
                _run_fixture(
                    getattr(module, "tearDownModule", None), f"tearDownModule ({name})", result
                )
        return result


def _is_case_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, TestCase) and value is not TestCase


class TestLoader:
    testMethodPrefix = "test"

    def getTestCaseNames(self, testCaseClass: Any) -> list[str]:
        names = [name for name in dir(testCaseClass) if name.startswith(self.testMethodPrefix)]
        return [name for name in names if callable(getattr(testCaseClass, name))]

    def loadTestsFromTestCase(self, testCaseClass: Any) -> TestSuite:
        names = self.getTestCaseNames(testCaseClass)
        if not names and hasattr(testCaseClass, "runTest"):
            names = ["runTest"]
        return TestSuite([testCaseClass(name) for name in names])

    def loadTestsFromModule(self, module: Any) -> TestSuite:
        values = [getattr(module, name) for name in dir(module)]
        suite = TestSuite([self.loadTestsFromTestCase(v) for v in values if _is_case_class(v)])
        return module.load_tests(self, suite, None) if hasattr(module, "load_tests") else suite

    def loadTestsFromName(self, name: str, module: Any) -> TestSuite:
        owner = found = module
        for part in name.split("."):
            owner, found = found, getattr(found, part)
        if isinstance(found, ModuleType):
            return self.loadTestsFromModule(found)
        if _is_case_class(found):
            return self.loadTestsFromTestCase(found)
        if _is_case_class(owner):
            return TestSuite([owner(name.split(".")[-1])])
        return TestSuite([found if isinstance(found, TestSuite) else found()])

    def loadTestsFromNames(self, names: Any, module: Any) -> TestSuite:
        return TestSuite([self.loadTestsFromName(name, module) for name in names])


defaultTestLoader = TestLoader()
