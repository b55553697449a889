from kindling.embed import export, extern, optional


class Box(object):
    def __init__(self, text):
        self.text = text


@extern(float, result=int)
def count(x):
    pass


@export(str, result=Box)
def box(text):
    return Box(text)


@export(optional(Box), bool, result=bytes)
def unbox(box, twice):
    return '' if box is None else box.text * count(2.0 if twice else 1.0)
