"""The types that a `signature` names. Each is only a description."""


def _describer(name):
    return lambda *parts, **options: (name, parts, options)


globals().update([(_name, _describer(_name)) for _name in '''
    any array bool bytearray char dict float impossible instance int list longfloat none ptr self
    singlefloat str str0 unicode unicode0'''.split()])
