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

    def finish(self):
        return ''.join(self._characters)
