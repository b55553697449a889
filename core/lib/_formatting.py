"""`format` and `str.format`."""
import _host


class _Spec(object):
    """`[[fill]align][sign][#][0][width][,][.precision][code]`"""

    def __init__(self, text):
        (self.fill, self.align, self.sign, self.alternate, self.width, self.comma, self.precision,
         code) = _host.parse_format_spec(text)
        self.code = str(code)

    def pad(self, prefix, text, default_align):
        missing = max((self.width or 0) - len(prefix) - len(text), 0)
        fill, align = self.fill or ' ', self.align or default_align
        if align == '=':
            return prefix + fill * missing + text
        left = {'<': 0, '>': missing, '^': missing // 2}[align]
        return fill * left + prefix + text + fill * (missing - left)

    def refuse(self, value):
        raise ValueError("Unknown format code '%s' for object of type '%s'"
                         % (self.code, type(value).__name__))


def _grouped(text, least_width):
    rest = text.lstrip('0123456789')
    digits = text[:len(text) - len(rest)]
    while digits and len(digits) + (len(digits) - 1) // 3 + len(rest) < least_width:
        digits = '0' + digits
    return ','.join([digits[max(end - 3, 0):end] for end in range(len(digits), 0, -3)][::-1]) + rest


def _integer_text(value, spec):
    if spec.precision is not None:
        raise ValueError("Precision not allowed in integer format specifier")
    if spec.code == 'b':
        return bin(value).replace('0b', '')
    if spec.code not in ('', 'c', 'd', 'n', 'o', 'x', 'X'):
        spec.refuse(value)
    return ('%' + (spec.code.strip('n') or 'd')) % value


def _float_text(value, spec):
    precision = 6 if spec.precision is None else spec.precision
    if not spec.code:
        return _host.format_float(value, 'g', 12 if spec.precision is None else precision, 2)
    if spec.code == '%':
        return '%.*f%%' % (precision, value * 100)
    if spec.code not in 'eEfFgGn':
        spec.refuse(value)
    return ('%.*' + spec.code.replace('n', 'g')) % (precision, value)


def format_value(value, text):
    spec = _Spec(text)
    if not isinstance(value, (int, long, float)):
        if spec.code not in ('', 's'):
            spec.refuse(value)
        if spec.sign or spec.alternate or spec.comma or spec.align == '=':
            raise ValueError("this format specifier is only for numbers")
        return spec.pad('', (text[:0] + '%s' % (value,))[:spec.precision], '<')
    if isinstance(value, float) or spec.code and spec.code in 'eEfFgG%':
        digits = _float_text(float(value), spec)
    else:
        digits = _integer_text(long(value), spec)
    prefix = spec.sign.strip('-')
    if digits.startswith('-') and spec.code != 'c':
        prefix, digits = '-', digits[1:]
    if spec.alternate and spec.code in ('b', 'o', 'x', 'X'):
        prefix += '0' + spec.code
    if spec.comma:
        zero_padded = spec.fill == '0' and spec.align == '='
        digits = _grouped(digits, (spec.width or 0) - len(prefix) if zero_padded else 0)
    return spec.pad(prefix, digits, '>')


def _find_any(text, characters, start=0):
    found = [text.find(character, start) for character in characters]
    return min([at for at in found if at >= 0] + [len(text)])


class _Template(object):
    def __init__(self, args, keywords):
        self.args = args
        self.keywords = keywords
        self.next_index = 0
        self.numbered = False

    def expand(self, template):
        pieces, at = [], 0
        while True:
            brace = _find_any(template, '{}', at)
            pieces.append(template[at:brace])
            if brace == len(template):
                return template[:0].join(pieces)
            if template[brace] == template[brace + 1:brace + 2]:
                pieces.append(template[brace])
                at = brace + 2
                continue
            at, depth = brace + 1, 1
            while depth and template[brace] == '{':
                at = _find_any(template, '{}', at) + 1
                if at > len(template):
                    break
                depth += 1 if template[at - 1] == '{' else -1
            if depth:
                raise ValueError("Single '%s' encountered in format string" % template[brace])
            pieces.append(self.field(template[brace + 1:at - 1]))

    def field(self, text):
        path, _, spec = text.partition(':')
        path, _, conversion = path.partition('!')
        value = self.look_up(path)
        if conversion not in ('', 'r', 's'):
            raise ValueError("Unknown conversion specifier %s" % conversion)
        if conversion:
            value = ('%' + conversion) % (value,)
        return type(text)(format(value, spec and self.expand(spec)))

    def look_up(self, path):
        end = _find_any(path, '.[')
        value = self.argument(path[:end])
        while end < len(path):
            start = end + 1
            if path[end] == '.':
                end = _find_any(path, '.[', start)
                value = getattr(value, path[start:end])
            else:
                end = path.index(']', start) + 1
                key = path[start:end - 1]
                value = value[int(key) if key.isdigit() else key]
        return value

    def argument(self, name):
        if name.isdigit():
            index, self.numbered = int(name), True
        elif name:
            return self.keywords[name]
        else:
            index = self.next_index
            self.next_index += 1
        if self.numbered and self.next_index:
            raise ValueError("cannot mix automatic and manual field numbering")
        return self.args[index]


def format_template(template, args, keywords):
    return _Template(args, keywords).expand(template)
