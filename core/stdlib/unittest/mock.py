"""Stand-ins that record their calls, and `patch`, which puts one in place for a while."""

from __future__ import annotations

import sys
from functools import update_wrapper

from _model import unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ANY", "DEFAULT", "MagicMock", "Mock", "call", "patch"]

DEFAULT: Any = object()


class _ANY:
    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


ANY = _ANY()


class _Call(tuple):
    """The positional and the keyword arguments of one call."""

    @property
    def args(self) -> Any:
        return self[0]

    @property
    def kwargs(self) -> Any:
        return self[1]

    def _show(self, name: str) -> str:
        shown = [repr(each) for each in self[0]] + [f"{k}={v!r}" for k, v in self[1].items()]
        return f"{name}({', '.join(shown)})"

    def __repr__(self) -> str:
        return self._show("call")


def call(*args: Any, **kwargs: Any) -> _Call:
    return _Call((args, kwargs))


def _is_exception(value: Any) -> bool:
    return issubclass(value if isinstance(value, type) else type(value), BaseException)


class Mock:
    def __init__(
        self, *, side_effect: Any = None, return_value: Any = DEFAULT, name: Any = None, **more: Any
    ) -> None:
        for option in ("spec", "spec_set", "wraps", "autospec"):
            if option in more:
                unsupported(f"a mock's {option!r}")
        self._mock_name = name
        self.side_effect = side_effect
        self.call_args_list = []
        if return_value is not DEFAULT:
            self.return_value = return_value
        for attribute, value in more.items():
            setattr(self, attribute, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "side_effect" and value is not None:
            value = value if callable(value) or _is_exception(value) else iter(value)
        object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_mock_")):
            raise AttributeError(name)
        if name.startswith("assert") or name in ("mock_calls", "method_calls", "configure_mock"):
            unsupported(f"a mock's {name!r}")
        suffix = "()" if name == "return_value" else "." + name
        child = type(self)(name=(self._mock_name or "mock") + suffix)
        setattr(self, name, child)
        return child

    def __repr__(self) -> str:
        name = f" name={self._mock_name!r}" if self._mock_name else ""
        return f"<{type(self).__name__}{name} id='{id(self)}'>"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.call_args_list.append(call(*args, **kwargs))
        effect: Any = self.side_effect
        if _is_exception(effect):
            raise effect
        result = DEFAULT
        if callable(effect):
            result = effect(*args, **kwargs)
        elif effect is not None:
            result = next(effect)
            if _is_exception(result):
                raise result
        return self.return_value if result is DEFAULT else result

    @property
    def called(self) -> bool:
        return bool(self.call_args_list)

    @property
    def call_count(self) -> int:
        return len(self.call_args_list)

    @property
    def call_args(self) -> Any:
        return self.call_args_list[-1] if self.call_args_list else None

    def reset_mock(self) -> None:
        from _model import attribute_items

        self.call_args_list = []
        for _, child in attribute_items(self):
            if isinstance(child, Mock) and child is not self:
                child.reset_mock()

    def _title(self) -> str:
        return (self._mock_name or "mock").split(".")[-1]

    def _require_count(self, count: int, expectation: str) -> None:
        if self.call_count != count:
            calls = f"\nCalls: {self.call_args_list!r}." if self.called else ""
            raise AssertionError(
                f"Expected '{self._title()}' to {expectation}. "
                f"Called {self.call_count} times.{calls}"
            )

    def assert_called(self) -> None:
        if not self.called:
            raise AssertionError(f"Expected '{self._title()}' to have been called.")

    def assert_not_called(self) -> None:
        self._require_count(0, "not have been called")

    def assert_called_once(self) -> None:
        self._require_count(1, "have been called once")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        expected = call(*args, **kwargs)
        if expected != self.call_args:
            actual = self.call_args._show(self._title()) if self.called else "not called."
            raise AssertionError(
                f"expected call not found.\nExpected: {expected._show(self._title())}\n"
                f"  Actual: {actual}"
            )

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._require_count(1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        expected = call(*args, **kwargs)
        if not any([expected == each for each in self.call_args_list]):
            raise AssertionError(f"{expected._show(self._title())} call not found")


class MagicMock(Mock):
    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return 0

    def __iter__(self) -> Any:
        return iter(())

    def __int__(self) -> int:
        return 1


def _find(path: str) -> Any:
    """The object at a dotted path. Its module must be one that the program has imported."""
    if path in sys.modules:
        return sys.modules[path]
    if "." not in path:
        unsupported(f"patching {path!r}, which the program has not imported")
    owner, _, name = path.rpartition(".")
    return getattr(_find(owner), name)


class _Patch:
    def __init__(self, find_owner: Any, name: str, new: Any, options: Any) -> None:
        self._find_owner = find_owner
        self._name = name
        self._new = new
        self._options = options
        self._undo = []

    def start(self) -> Any:
        owner = self._find_owner()
        if not hasattr(owner, self._name):
            raise AttributeError(f"{owner} does not have the attribute {self._name!r}")
        options = dict(self._options)
        make = options.pop("new_callable", None)
        new = self._new
        if new is DEFAULT:
            new = make(**options) if make else MagicMock(name=self._name, **options)
        original = getattr(owner, self._name)
        if isinstance(owner, type):
            original = owner.__dict__.get(self._name, DEFAULT)
        setattr(owner, self._name, new)
        self._undo.append((owner, original))
        return new

    def stop(self) -> None:
        if self._undo:
            owner, original = self._undo.pop()
            if original is DEFAULT:
                delattr(owner, self._name)
            else:
                setattr(owner, self._name, original)

    def __enter__(self) -> Any:
        return self.start()

    def __exit__(self, *details: object) -> None:
        self.stop()

    def __call__(self, target: Any) -> Any:
        if isinstance(target, type):
            for name in [name for name in dir(target) if name.startswith("test")]:
                setattr(target, name, self(getattr(target, name)))
            return target
        # Stacked decorators pass their mocks from the innermost outwards.
        function, patches = getattr(target, "_patched", (target, ()))
        patches = (*patches, self)

        def patched(*args: Any, **kwargs: Any) -> Any:
            started = []
            try:
                for each in patches:
                    new = each.start()
                    started.append(each)
                    args += (new,) if each._new is DEFAULT else ()
                return function(*args, **kwargs)
            finally:
                for each in started[::-1]:
                    each.stop()

        wrapper: Any = update_wrapper(patched, target)
        wrapper._patched = (function, patches)
        return wrapper


class _Patcher:
    def __call__(self, target: str, new: Any = DEFAULT, **options: Any) -> _Patch:
        if not isinstance(target, str) or "." not in target:
            raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
        owner, _, name = target.rpartition(".")
        return _Patch(lambda: _find(owner), name, new, options)

    def object(self, target: Any, attribute: str, new: Any = DEFAULT, **options: Any) -> _Patch:
        return _Patch(lambda: target, attribute, new, options)


patch = _Patcher()
