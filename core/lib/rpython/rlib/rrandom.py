"""The Mersenne Twister MT19937, which gives the same numbers as Python's `random`."""
from rpython.rlib.rarithmetic import intmask, r_uint

N, M = 624, 397
_WORD = 0xffffffff


class Random(object):
    def __init__(self, seed=r_uint(0)):
        self.state = [r_uint(0)] * N
        self.init_genrand(seed)

    def init_genrand(self, s):
        word = intmask(s) & _WORD
        for i in range(N):
            self.state[i] = r_uint(word)
            word = 1812433253 * (word ^ word >> 30) + i + 1 & _WORD
        self.index = N

    def init_by_array(self, init_key):
        self.init_genrand(r_uint(19650218))
        at = 1
        for step in range(max(N, len(init_key))):
            place = step % len(init_key)
            at = self._stir(at, 1664525, intmask(init_key[place]) + place)
        for step in range(N - 1):
            at = self._stir(at, 1566083941, -at)
        self.state[0] = r_uint(1 << 31)

    def _stir(self, at, factor, addend):
        """Mixes a word with the one before it, and gives the next position."""
        state = self.state
        before = intmask(state[at - 1])
        state[at] = r_uint((intmask(state[at]) ^ (before ^ before >> 30) * factor) + addend & _WORD)
        if at + 1 < N:
            return at + 1
        state[0] = state[at]
        return 1

    def _twist(self):
        state = self.state
        for i in range(N):
            joined = intmask(state[i]) & 1 << 31 | intmask(state[(i + 1) % N]) & 0x7fffffff
            far = intmask(state[i + M if i + M < N else i + M - N])
            state[i] = r_uint(far ^ joined >> 1 ^ -(joined & 1) & 0x9908b0df)
        self.index = 0

    def genrand32(self):
        if self.index >= N:
            self._twist()
        word = intmask(self.state[self.index])
        self.index += 1
        word ^= word >> 11
        word ^= word << 7 & 0x9d2c5680
        word ^= word << 15 & 0xefc60000
        return r_uint(word ^ word >> 18)

    def random(self):
        high = intmask(self.genrand32()) >> 5
        return (high << 26 | intmask(self.genrand32()) >> 6) * (1.0 / (1 << 53))

    def jumpahead(self, n):
        """Goes to an unrelated state that depends on `n`, as Python 2's does."""
        state = self.state
        for i in range(N - 1, 1, -1):
            other = intmask(n % i)
            state[i], state[other] = state[other], state[i]
        rest = 0
        for i in range(N):
            state[i] = state[i] + (i + 1) & _WORD
            rest |= intmask(state[i]) if i > 0 else 0
        if rest == 0:
            state[0] = r_uint(1 << 31)
        self.index = N
