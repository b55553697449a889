"""A string of a known length that is filled in any order."""


class MutableStringBuffer(object):
    def __init__(self, size):
        self._characters = ['\0'] * size

    def getlength(self):
        return len(self._characters)

    def setitem(self, index, char):
        self._characters[index] = char

    def setslice(self, start, string):
        for i in range(len(string)):
            self._characters[start + i] = string[i]

    def setzeros(self, index, count):
        self.setslice(index, '\0' * count)

    def typed_write(self, TP, byte_offset, value):
        from rpython.rlib.rawstorage import bytes_of
        self.setslice(byte_offset, bytes_of(TP, value))
    typed_write._annspecialcase_ = 'specialize:ll_and_arg(1)'

    def finish(self):
        return ''.join(self._characters)
