"""What import time registers is meant for the translator's exit, not the program's, and is not run."""


def register(function, *args, **keywords):
    return function
