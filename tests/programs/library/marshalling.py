"""Values go to the format of `marshal` and back."""
from rpython.rlib.rmarshal import get_marshaller, get_unmarshaller

SHAPE = [(int, {str: float}, bool)]
write, read = get_marshaller(SHAPE), get_unmarshaller(SHAPE)


def main(argv):
    characters = []
    write(characters, [(-len(argv) << 40, {'half': 0.5}, True), (7, {}, False)])
    data = ''.join(characters)
    print [ord(byte) for byte in data]
    for number, fractions, flag in read(data):
        print number, int(fractions.get('half', 1.0) * 10), int(flag)
    for damaged in [data[:-1], data + 'N', 'T']:
        try:
            read(damaged)
        except ValueError:
            print 'refused'
    return 0


def target(*args):
    return main, None
