"""The objects that `from __future__ import ...` binds. The compiler acts on the statement."""


class _Feature:
    def __init__(self, optional: tuple, mandatory: "tuple | None", compiler_flag: int) -> None:
        self.optional = optional
        self.mandatory = mandatory
        self.compiler_flag = compiler_flag

    def getOptionalRelease(self) -> tuple:
        return self.optional

    def getMandatoryRelease(self) -> "tuple | None":
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature({self.optional!r}, {self.mandatory!r}, {self.compiler_flag!r})"


_PYTHON_3 = (3, 0, 0, "alpha", 0)

nested_scopes = _Feature((2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), 0x10)
generators = _Feature((2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), 0)
division = _Feature((2, 2, 0, "alpha", 2), _PYTHON_3, 0x20000)
absolute_import = _Feature((2, 5, 0, "alpha", 1), _PYTHON_3, 0x40000)
with_statement = _Feature((2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), 0x80000)
print_function = _Feature((2, 6, 0, "alpha", 2), _PYTHON_3, 0x100000)
unicode_literals = _Feature((2, 6, 0, "alpha", 2), _PYTHON_3, 0x200000)
generator_stop = _Feature((3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), 0x800000)
annotations = _Feature((3, 7, 0, "beta", 1), None, 0x1000000)
