"""Decodes the host's replies: text, and error numbers."""
from kindling.intrinsics import host, inline, new_like, we_are_translated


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


def strerror(number):
    return take_reply(host('error_text', number))


def _os_error(number):
    return OSError(number, strerror(number))


@inline
def checked(status):
    if status < 0:
        raise _os_error(-status)
    return status
