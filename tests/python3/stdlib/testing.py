"""unittest and traceback."""

import io
import traceback
import unittest


class Cases(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        print("class")

    def setUp(self):
        self.addCleanup(print, "cleaned", self.id())

    def test_passes(self):
        self.assertAlmostEqual(0.1 + 0.2, 0.3)
        self.assertCountEqual("ab", "ba")
        with self.assertRaises(KeyError) as caught:
            {}["a"]
        print(repr(caught.exception))

    def test_fails_in_part(self):
        for number in range(3):
            with self.subTest(number=number):
                self.assertIn(number, [0, 2], "odd")

    def test_raises(self):
        int("x")

    def test_nothing_raised(self):
        self.assertRaises(ValueError, int, "1")

    @unittest.skip("not yet")
    def test_skipped(self):
        pass

    @unittest.expectedFailure
    def test_known(self):
        self.assertEqual(1, 2)


stream = io.StringIO()
unittest.main(argv=["test"], exit=False, testRunner=unittest.TextTestRunner(stream, verbosity=2))
print("\n".join(line for line in stream.getvalue().split("\n") if line[:4] not in ("Ran ", "  Fi")))


def divide(a, b):
    try:
        return a / b
    except ZeroDivisionError as error:
        raise ValueError("no quotient") from error


try:
    divide(1, 0)
except ValueError as error:
    print([line for line in traceback.format_exc().split("\n") if "File" not in line])
    print([(f.name, f.line) for f in traceback.extract_tb(error.__traceback__)])
    print(traceback.format_exception_only(error), len(traceback.format_tb(error.__traceback__)))
