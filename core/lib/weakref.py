"""Weak references. At import time an object dies with its last reference, unless it is in a cycle."""
from _host import weak_reference as ref

ReferenceType = ref
