"""Generates Python 3 programs from a seed, and compares what Kindling and CPython do with them.

`expressions`, `statements` and `classes` are a grammar: a rule is a list of templates, where `$rule`
stands for an expansion of that rule. `programs` expands it, and `driver` runs, compares and reduces.
"""
