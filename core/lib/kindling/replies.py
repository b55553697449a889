"""Text that the host gives."""
from kindling.intrinsics import host, new_like, we_are_translated


def take_reply(length):
    if not we_are_translated():
        return host('take_reply')
    text = new_like('', length)
    host('take_reply', text)
    return text


def split_names(reply):
    """The names in a reply that ends each with a zero byte."""
    names = reply.split('\0')
    names.pop()
    return names
