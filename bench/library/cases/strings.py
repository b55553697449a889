"""str, unicode and bytearray. A near miss is a part that almost stands at every position."""
from cases import job, prose


def _miss(n):
    return 'a' * (n // 8) + 'b' + 'a' * (n // 8)


def find_in_prose(n):
    return prose(n).find('the quick red') + prose(n).rfind('a quick') + prose(n).count('fox')


def find_near_miss(n):
    return ('a' * n).find(_miss(n))


def rfind_near_miss(n):
    return ('a' * n).rfind(_miss(n))


def count_near_miss(n):
    return ('a' * n).count(_miss(n))


def in_near_miss(n):
    return int(_miss(n) in 'a' * n)


def replace_near_miss(n):
    return len(('a' * n).replace(_miss(n), 'x'))


def split_near_miss(n):
    return len(('a' * n).split(_miss(n))) + len(('a' * n).rsplit(_miss(n)))


def partition_near_miss(n):
    return len(('a' * n).partition(_miss(n))[0]) + len(('a' * n).rpartition(_miss(n))[0])


def periodic_near_miss(n):
    return ('ab' * n).find('ab' * (n // 8) + 'b')


def unicode_near_miss(n):
    return (u'a' * n).find(unicode(_miss(n))) + (u'a' * n).rfind(unicode(_miss(n)))


def bytearray_near_miss(n):
    return int(_miss(n) in bytearray('a' * n))


def find_each_in_turn(n):
    text, position, total = prose(n), 0, 0
    while position >= 0:
        total += int(text.startswith('fox', position)) + int(text.endswith('n ', 0, position))
        position = text.find('fox', position + 1)
    return total


def short_slices(n):
    text = prose(n)
    return len([i for i in range(n) if text[i:i + 3] == 'fox'])


def compare_with_a_short_string(n):
    text = prose(n)
    return len([i for i in range(n) if text == 'the' or text < 'a'])


def compare_with_itself(n):
    texts = [prose(n)] * n
    return len([text for text in texts if text == texts[0]])


@job(2)
def concatenate_by_little(n):
    text = ''
    for i in range(n):
        text += 'piece'
    return len(text)


def split_and_join(n):
    return len(','.join(prose(n).split(' ') + prose(n).split() + prose(n).rsplit('\n')))


def split_lines(n):
    return len(prose(n).splitlines()) + len(('\r' * n).splitlines())


def replace_often(n):
    return len(prose(n).replace('o', '00')) + len(prose(n).replace('', '-'))


def strip(n):
    return len((' ' * n + 'x' + ' ' * n).strip()) + len(('ab' * n).lstrip('ab'))


def change_case(n):
    return len(prose(n).upper().lower())


def classify(n):
    return int(('1' * n).isdigit()) + int(('a' * n).isalpha())


def pad(n):
    return len('x'.ljust(n).rjust(2 * n).zfill(3 * n))


def format(n):
    return len('%s and %s' % (prose(n), prose(n)))


def list_as_text(n):
    return len(str([i for i in range(n)]))


def parse_numbers(n):
    return int('0' * n + '7') + int(float('0.' + '3' * n))


def utf_8(n):
    return len((u'a\u0416\u20ac' * n).encode('utf-8').decode('utf-8'))


def latin_1(n):
    return len(('\xe9' * n).decode('latin-1').encode('latin-1'))


def decode_with_errors(n):
    return len(('\xff' * n).decode('utf-8', 'replace'))


def encode_with_errors(n):
    return len((u'a\u0416' * n).encode('ascii', 'replace'))


def bytearray_items(n):
    data = bytearray(n)
    for i in range(n):
        data[i] = data[i - 1] + 1 & 255
    return len(str(data))


def bytearray_short_slices(n):
    data = bytearray(prose(n))
    return sum([len(data[i:i + 3]) for i in range(n)])


def bytearray_compare_with_a_short_one(n):
    data, short = bytearray(prose(n)), bytearray('the')
    return len([i for i in range(n) if data == short])
