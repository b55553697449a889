def apply(a, b):
    return a + b
