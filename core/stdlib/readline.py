"""Line editing, of which there is none: these calls are accepted, and `input` is unchanged."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_history: list[str] = []
_settings: dict[str, Any] = {
    "completer": None,
    "delimiters": " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?",
    "length": -1,
}


def _ignore(*args: Any) -> None:
    pass


append_history_file = _ignore
insert_text = _ignore
parse_and_bind = _ignore
read_history_file = _ignore
read_init_file = _ignore
redisplay = _ignore
set_auto_history = _ignore
set_completion_display_matches_hook = _ignore
set_pre_input_hook = _ignore
set_startup_hook = _ignore
write_history_file = _ignore


def add_history(line: str, /) -> None:
    _history.append(line)


def clear_history() -> None:
    _history.clear()


def get_current_history_length() -> int:
    return len(_history)


def get_history_item(index: int, /) -> str | None:
    return _history[index - 1] if 0 < index <= len(_history) else None


def get_line_buffer() -> str:
    return ""


def set_history_length(length: int, /) -> None:
    _settings["length"] = length


def get_history_length() -> int:
    return _settings["length"]


def set_completer(function: Any = None, /) -> None:
    _settings["completer"] = function


def get_completer() -> Any:
    return _settings["completer"]


def set_completer_delims(delimiters: str, /) -> None:
    _settings["delimiters"] = delimiters


def get_completer_delims() -> str:
    return _settings["delimiters"]
