"""The module that `os` takes its functions from in Python."""
from os import *
