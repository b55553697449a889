# String methods and `%` are written twice: in Rust for import time, and in RPython for the run.
# Each case below is computed both ways, on every combination of its arguments. The expected output
# is what Python 2.7 prints.
from itertools import product

ARGUMENTS = {
    's': ['', 'a', 'abcabc', 'aaaa', 'a,b,,c,', ' \t a  b\n'],
    't': ['', 'a', 'aa', 'bc', ','],
    'sep': ['a', 'aa', ',', ' ', ''],
    'i': [-9, -2, 0, 1, 6, 7],
    'j': [-1, 2, 9],
    'n': [-1, 0, 1, 2],
    'width': [-1, 3, 6],
    'word': ['', 'abc', 'ABC', 'aB1', '12', '-12', '+', ' \t\r\n\x0b\x0c', 'a b', '\xe9', '1A'],
    'lines': ['', 'a', 'a\n', 'a\r\nb\rc\n\nd', '\n\r', 'a\x0bb\x0cc'],
    'u': [u'', u'abcabc', u' \xe9a\u20ac,a '],
    'v': [u'a', u'\u20ac', u'bc'],
    'k': [0, 7, -42, 255, -9223372036854775807],
    'x': [0.0, -0.0, 1.5, -2.5, 1e-7, 123456789.125],
}

CASES = '''
    s.find(t)  s.rfind(t)  s.index(t)  s.rindex(t)  s.count(t)  s.startswith(t)  s.endswith(t)
    s.find(t,i)  s.find(t,i,j)  s.rfind(t,i,j)  s.count(t,i,j)
    s.split()  s.split(sep)  s.split(sep,n)  s.split(None,n)  s.rsplit(sep,n)  s.rsplit(None,n)
    s.partition(sep)  s.rpartition(sep)  s.replace(t,'-')  s.replace(t,'',n)  t.join([s,s])
    s.strip()  s.lstrip()  s.rstrip()  s.strip(t)  s.lstrip(t)  s.rstrip(t)
    lines.splitlines()  lines.splitlines(True)
    word.isdigit()  word.isalpha()  word.isalnum()  word.isspace()  word.isupper()  word.islower()
    word.upper()  word.lower()  word.zfill(width)  s.ljust(width)  s.rjust(width,'*')
    word.decode('ascii')  word.decode('latin-1')  word.decode('utf-8')
    u.encode('ascii')  u.encode('latin-1')  u.encode('utf-8')
    u.find(v)  u.rfind(v)  u.count(v)  u.startswith(v)  u.endswith(v)  u.split(v)  u.split()
    u.partition(v)  u.replace(v,u'-')  u.strip()  u.strip(v)  v.join([u,u])
    '%d|%5i|%-5u|%05d|%+d|%.3d|%%'%(k,k,k,k,k,k)  '%x|%#X|%#06x|%o|%#o|%#.3o'%(k,k,k,k,k,k)
    '%f|%.2f|%8.1f|%-8.0f|%+08.2f'%(x,x,x,x,x)  '%e|%.1E|%g|%.3G|%#g|%#.0f'%(x,x,x,x,x,x)
    '%s|%4s|%-4s|%.2s|%r'%(s,s,s,s,s)  u'%s|%8s|%.2s'%(u,u,u)
'''.split()


def parameters(case):
    words = ''.join([c if c.isalpha() else ' ' for c in ''.join(case.split("'")[::2])]).split()
    return sorted([name for name in ARGUMENTS if name in words])


def shown(value, name):
    """RPython source that spells out the variable `name`, which is of the same type as `value`."""
    if isinstance(value, bool):
        return "'T' if %s else 'F'" % name
    if isinstance(value, unicode):
        return "'u' + repr(%s.encode('utf-8'))" % name
    if isinstance(value, list):
        return "'[' + ','.join([%s for part in %s]) + ']'" % (shown(value[0], 'part'), name)
    if isinstance(value, tuple):
        return ' + '.join([shown(value[i], '%s[%d]' % (name, i)) for i in range(len(value))])
    return 'repr(%s)' % name


def prepare(case):
    names = parameters(case)
    rows = list(product(*[ARGUMENTS[name] for name in names]))
    for row in rows:
        try:
            example = eval(case, dict(zip(names, row)))
            if example != []:
                break
        except ValueError:
            pass
    scope = {'rows': rows}
    exec '''
def results():
    texts = []
    for %s, in rows:
        try:
            r = %s
            texts.append(%s)
        except ValueError:
            texts.append('!')
    return ' '.join(texts)
''' % (', '.join(names), case, shown(example, 'r')) in scope
    return case, scope['results'], scope['results']()


PREPARED = [prepare(case) for case in CASES]


def entry_point(argv):
    for case, results, at_import_time in PREPARED:
        print case, results()
        if results() != at_import_time:
            print 'but at import time:', at_import_time
    return 0


if __name__ == '__main__':
    entry_point([])
