"""Values that translation must not take for constants."""


def NonConstant(value):
    """The value, read back from a new list, whose items are never constants."""
    items = [value]
    return items[0]
NonConstant._annspecialcase_ = 'specialize:call_location'
