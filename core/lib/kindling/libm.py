"""C's mathematical functions, which the host computes. They raise nothing."""
from kindling.intrinsics import elidable, host, prim

FUNCTIONS = '''sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10
    log1p erf erfc tgamma lgamma pow fmod atan2 hypot ldexp nextafter exp2 cbrt'''.split()

POW = FUNCTIONS.index('pow')
FMOD = FUNCTIONS.index('fmod')
LDEXP = FUNCTIONS.index('ldexp')


@elidable
def apply(function, a, b):
    """Each use names its function, so a folder for the web gets only those that the program has."""
    return prim('bits_to_float', host('math', function, a, b))
apply._annspecialcase_ = 'specialize:arg(0)'
