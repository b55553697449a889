"""The user's name."""

import os


def getuser() -> str:
    for variable in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        if os.environ.get(variable):
            return os.environ[variable]
    user = os.getuid()
    with open("/etc/passwd", encoding="utf-8") as accounts:
        for account in accounts:
            fields = account.split(":")
            if fields[2:3] == [str(user)]:
                return fields[0]
    raise KeyError(f"getpwuid(): uid not found: {user}")
