"""Text that the host gives."""
from kindling.intrinsics import host, new_like


def take_reply(length):
    text = new_like('', length)
    host('take_reply', text)
    return text


def split_names(reply):
    """The names in a reply that ends each with a zero byte."""
    names = reply.split('\0')
    names.pop()
    return names
