"""Test cases, and a runner that reports on them as CPython's does."""

from .case import SkipTest, TestCase, expectedFailure, skip, skipIf, skipUnless
from .loader import TestLoader, TestSuite, defaultTestLoader
from .runner import TestResult, TextTestResult, TextTestRunner, main

__all__ = [
    "SkipTest",
    "TestCase",
    "TestLoader",
    "TestResult",
    "TestSuite",
    "TextTestResult",
    "TextTestRunner",
    "defaultTestLoader",
    "expectedFailure",
    "main",
    "skip",
    "skipIf",
    "skipUnless",
]
