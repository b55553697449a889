"""Hints for Kindling's JIT, and calls to and from a host. Under CPython they do nothing."""
