from .. import SIDE

VOLUME = SIDE**3
