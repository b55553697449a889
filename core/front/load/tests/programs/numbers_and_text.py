import sys
from checking import show

top = sys.maxint
show(r'''
top + 1, -top - 2, top * 2, -(-top - 1), (-top - 1) // -1, abs(-top - 1), 1 << 63, 3 ** 50
7 // -2, -7 % 3, 7 % -3, divmod(-7, 2), divmod(7L, -2), divmod(7.5, -2), -1 >> 99, ~5L, 2 ** -2
(1 << 70) & -3, -(1 << 70) >> 68, (1 << 70) | 5, True & False, True + True, -True, 0 << 999
pow(3, 200, 7), pow(-3, 3, 5), pow(3, 3, -5), (255).bit_length(), (10 ** 30).__truediv__(7)
1 // 0
1.0 % 0
1 << -1
2.0 ** 9999
(-8) ** 0.5
float(10 ** 400)
1.5 & 1
int('  -12 '), int('0x1f', 16), int('0b11', 0), int('017', 0), long('12L'), int('z', 36), int(-2.7)
int('1_0')
int('')
int(float('nan'))
int(1e20), int('9' * 20), float('1e3'), float(' -inf '), long(True), int(u'12')
0.1, 1e16, 1e15, 1e-5, -0.0, 1 / 3.0, 1e22, 5e-324, str(1 / 3.0), str(1e11), str(123456789012.0)
round(2.5), round(-0.5), round(2.675, 2), round(1250, -2), round(7)
hex(255), hex(-1L), oct(8), oct(0), bin(-5), 0.75.as_integer_ratio(), 1.5.hex(), float.fromhex('-0x1.8p1')
1 == 1.0 == 1L, 2 ** 53 + 1 > 2.0 ** 53, hash(1.0) == hash(1L), {1: 'a'}[1.0], None < 0 < 'a'
float('nan') == float('nan'), float('inf') > 10 ** 400, cmp((1, 2), (1, 3)), [1] < [1, 0]
(1 + 2j) * 3j, abs(3 + 4j), 2j ** 2, complex(1, -1) / 2
'%5d|%-5d|%05d|%+d|% d|%x|%#X|%#o|%.3d|%i' % (1, 2, -3, 4, 5, 255, 255, 8, 7, 2.9)
'%f|%.2e|%g|%g|%10.3f|%-8.1f|%G|%#.0f' % (1, 12345.678, 1e-5, 100000, -3.14159, 2.25, 1e20, 3)
'%s|%r|%c%c|%%|%.2s|%*d|%5s' % (None, 'a', 65, 'b', 'xyz', 4, 2, 'ab')
'%(a)s %(b)03d' % {'a': [1], 'b': 7}, '%s' % u'\xe9', '%s' % ((1, 2),), 'x' % {}, '%d' % 10 ** 20
'%s %s' % (1,)
'%s' % (1, 2)
'%d' % 'a'
'%y' % 1
'{} {}'.format(1, 'a'), '{1}{0}{1}'.format('a', 'b'), '{x[0]}{y.real}{{}}'.format(x=[5], y=2)
'{:>5}|{:*^7}|{:<4d}|{:+.2f}|{:#x}|{:08b}|{:,}|{!r}'.format('a', 'b', 3, 2.5, 255, 5, 1234567, 'q')
'{:{}.{}f}|{:.1%}|{:010,d}|{:e}|{:5}|{:.3}'.format(3.14159, 7, 2, 0.256, -1234, 1.5, 1.0, 2.0)
u'{}'.format(u'\xe9'), format(True), format(12, 'c'), format(None, '>6')
'{0} {}'.format(1, 2)
'{'.format()
'{:d}'.format('a')
'{:,x}'.format(4096)
'{:#.0f}'.format(1.5)
'a,b,,c'.split(','), ' a  b '.split(), 'a b c '.split(None, 1), ' a b c'.rsplit(None, 1), 'aaa'.rsplit('aa')
'a\nb\r\nc\r'.splitlines(), 'a\nb'.splitlines(True), 'a=b=c'.partition('='), 'ab'.rpartition('x')
'abcabc'.find('c', 3), 'abc'.find('', 4), 'abcabc'.rfind('a', 0, -1), 'aaa'.count('aa'), 'ab'.count('')
'abc'.replace('', '-'), 'aaa'.replace('a', 'bb', 2), 'abc'.startswith(('x', 'b'), 1), 'abc'.endswith('b', 0, 2)
' a '.strip(), 'xxaxx'.lstrip('x'), 'a'.center(4, '*'), 'ab'.center(5), '-5'.zfill(4), 'a\tb'.expandtabs(4)
'hello wORLD'.title(), 'hELLO'.capitalize(), 'aB\xe9'.swapcase(), u'\xe9'.upper(), 'A b'.istitle()
''.isalpha(), 'a1'.isalnum(), '12'.isdigit(), ' \t'.isspace(), 'a1'.islower(), '1'.isupper()
'-'.join(c for c in 'abc'), ''.join(['a', u'b']), 'ab' * -1, 2 * u'a', 'a' + u'b', 'a' == u'a'
'abcdef'[::-2], 'abc'[-9:9], 'abc'[2:1], 'abcdef'[4:0:-3], 'abc'[-1], 'b' in u'abc'
'abc'[3]
'abc'.index('z')
'a'.split('')
''.join([1])
'a' + 1
"it's", '"\'', '\0\x7f\xff\n\t\\', u'\u20ac\U0001f600\xe9', bytearray('a\n')
u'\u20ac'.encode('utf-8'), '\xe2\x82\xac'.decode('utf8'), '\xe9'.decode('latin-1'), 'ab'.encode('hex')
'a\xff\xe2\x82'.decode('utf-8', 'replace'), u'\xe9a'.encode('ascii', 'ignore'), '6162'.decode('hex')
'a\n\'"'.encode('string_escape'), 'a\\n"\\x41'.decode('string-escape'), 'abc'.translate(None, 'b')
str(u'\xe9')
unicode('\xe9')
bytearray(2) + 'a', bytearray([97, 98])[1], bytearray('a b').split(), str(bytearray('ab').upper())
bytearray([256])
ord('ab')
chr(256)
''')
