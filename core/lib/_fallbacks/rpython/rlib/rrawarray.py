"""Copies between lists and raw arrays."""
from kindling.intrinsics import generic
from rpython.rlib.objectmodel import specialize


@generic
def copy_list_to_raw_array(lst, array):
    for i in range(len(lst)):
        array[i] = lst[i]


@specialize.call_location()
def populate_list_from_raw_array(lst, array, length):
    del lst[:]
    for i in range(length):
        lst.append(array[i])
