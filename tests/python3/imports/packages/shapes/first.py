from . import second

NAME = "first"


def partner():
    return second.describe()
