"""unittest.mock."""

import io
import sys
from unittest import mock
from unittest.mock import ANY, Mock, call, patch


def attempt(action):
    try:
        print(action())
    except Exception as error:  # noqa: BLE001
        print(f"{type(error).__name__}: {error}")


class Machine:
    def read(self):
        return "real"


@patch("sys.stdout", new_callable=io.StringIO)
@patch.object(Machine, "read", side_effect=["a", KeyError("b")])
def run(read, output):
    attempt(Machine().read)
    attempt(Machine().read)
    return output.getvalue(), read.call_count


print(run(), Machine().read())
with mock.patch.object(sys, "argv", ["x"]):
    print(sys.argv)

host = Mock()
host.send.return_value = 3
print(host.send(1, to="a"), host.send.call_args, host.send.call_args_list == [call(ANY, to="a")])
attempt(lambda: host.send.assert_called_once_with(1, to="a"))
attempt(lambda: host.send.assert_called_with(2))
attempt(host.send.assert_not_called)
attempt(host.close.assert_called)
