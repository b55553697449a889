"""The borders between the short ways for ints and floats and the general ones."""
import math
import sys
from checking import show

LEAST, INFINITY = -sys.maxint - 1, float('inf')
show('''
int(2.0 ** 63), int(-2.0 ** 63 + 1024), int(-2.9), int(True), int(7)
int(float('nan'))
2 ** 53 + 1 == 2.0 ** 53, 2 ** 53 == 2.0 ** 53, 1 < 1.5, float('nan') < 1, float('nan') != float('nan')
1 / 2.0, 7.0 // 2, -7 % 2.0, 2.0 ** -1, True + 0.5
1.0 << 1
1 / 0.0
-5L % 4, 5L % 1, -(1 << 70) % (1 << 64), (-1 - (1 << 70)) % (1 << 64), 7L % -4, 7L % 6
divmod(7, -2), divmod(LEAST, -1), divmod(7.5, 2), divmod(7L, 2)
divmod('%s', 1)
'%d %x %o %d' % (LEAST, LEAST, -8, 0), '%#o %#o %#.3o %#x %#X' % (0, 8, 8, 0, 255)
'%5d|%-5d|%05d|%+.3d|%#06x|% d|%-05d|%08.2f|%d' % (-1, 2, -3, 4, 255, 5, 6, -1.5, 2.9), u'%3d%3s' % (1L, 'a')
'{0:x} {0:b} {0:,} {1:08X}'.format(-1234, 1 << 70)
math.sqrt(4), math.sqrt(4L), math.floor(-1), math.log(8, 2), math.pow(2, 3), math.exp(-1000), math.fabs(-0.0)
math.sqrt(INFINITY), math.floor(float('nan')), math.atan(INFINITY), math.fmod(-7, 2), math.hypot(3, 4)
math.sqrt(-1)
math.log(0)
math.exp(1000)
math.pow(0, -1)
math.sin(INFINITY)
math.sqrt(1, 2)
''')
