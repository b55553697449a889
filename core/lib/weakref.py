"""Weak references. At import time an object dies with its last reference, or in a cycle at the next
collection."""
from _host import weak_reference as ref

ReferenceType = ref
