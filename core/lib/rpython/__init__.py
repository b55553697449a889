"""The parts of the `rpython` package that programs import, written for Kindling."""
