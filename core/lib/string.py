"""Classes of characters, the methods of `str` as functions, and `Template`."""

lowercase = ascii_lowercase = 'abcdefghijklmnopqrstuvwxyz'
uppercase = ascii_uppercase = lowercase.upper()
letters = ascii_letters = lowercase + uppercase
digits = '0123456789'
octdigits = digits[:8]
hexdigits = digits + 'abcdefABCDEF'
punctuation = r"""!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"""
whitespace = '\t\n\x0b\x0c\r '
printable = digits + letters + punctuation + ' \t\n\r\x0b\x0c'

for _name in '''capitalize center count expandtabs find index ljust lower lstrip replace rfind rindex
        rjust rsplit rstrip split strip swapcase translate upper zfill'''.split():
    globals()[_name] = getattr(str, _name)

atoi, atol, atof = int, long, float


def join(words, sep=' '):
    return sep.join(words)


def capwords(text, sep=None):
    return (sep or ' ').join([word.capitalize() for word in text.split(sep)])


def maketrans(old, new):
    if len(old) != len(new):
        raise ValueError("maketrans arguments must have same length")
    changes = dict(zip(old, new))
    return ''.join([changes.get(byte, byte) for byte in map(chr, range(256))])


class Template(object):
    """A text with `$name` and `${name}` in it."""
    delimiter = '$'

    def __init__(self, template):
        self.template = template

    def substitute(self, mapping={}, **values):
        return self._expand(mapping, values, True)

    def safe_substitute(self, mapping={}, **values):
        return self._expand(mapping, values, False)

    def _expand(self, mapping, values, strict):
        pieces, rest = [], self.template
        while self.delimiter in rest:
            before, _, rest = rest.partition(self.delimiter)
            try:
                text, rest = self._placeholder(rest, mapping, values)
            except (KeyError, ValueError):
                if strict:
                    raise
                text = self.delimiter
            pieces += [before, text]
        return ''.join(pieces) + rest

    def _placeholder(self, text, mapping, values):
        """What the placeholder at the start of `text` stands for, and the text after it."""
        if text.startswith(self.delimiter):
            return self.delimiter, text[len(self.delimiter):]
        braces = int(text.startswith('{'))
        rest = text[braces:].lstrip(letters + digits + '_')
        name = text[braces:len(text) - len(rest)]
        if not name or name[0].isdigit() or braces and not rest.startswith('}'):
            raise ValueError("Invalid placeholder in string")
        return '%s' % (values[name] if name in values else mapping[name],), rest[braces:]
