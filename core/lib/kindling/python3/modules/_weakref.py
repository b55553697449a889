"""`_weakref`: the links that `weakref` is built on."""
from __future__ import absolute_import

import weakref

from kindling.python3 import py
from kindling.python3.model.objects import Object
from rpython.rlib import rgc

MODULE = py.builtin_module('_weakref')


class Link(Object):
    def __init__(self, target):
        self.target = weakref.ref(target)


py.builtin_type('_weakref.link', Link)


@MODULE.function
def link_to(target):
    return Link(target)


@MODULE.function
def target_of(link):
    assert isinstance(link, Link)
    return link.target()


@MODULE.function
def collect():
    rgc.collect()
