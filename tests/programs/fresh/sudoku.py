"""Solves sudokus by propagating bit masks of candidates, and guessing where that stops."""

ALL = (1 << 9) - 1
ROWS = [[r * 9 + c for c in range(9)] for r in range(9)]
COLUMNS = map(list, zip(*ROWS))
BOXES = [[(r + i) * 9 + c + j for i in range(3) for j in range(3)] for r in (0, 3, 6) for c in (0, 3, 6)]
UNITS = [[unit for unit in ROWS + COLUMNS + BOXES if cell in unit] for cell in range(81)]
PEERS = [sorted(set(sum(UNITS[cell], [])) - {cell}) for cell in range(81)]
COUNT = [bin(mask).count("1") for mask in range(ALL + 1)]
DIGIT = {1 << d: str(d + 1) for d in range(9)}

PUZZLES = """
003020600900305001001806400008102900700000008006708200002609500800203009005010300
4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......
11...............................................................................
12345
""".split()


class Contradiction(Exception):
    pass


class Stats:
    guesses = 0
    deepest = 0

    def reset(self):
        self.guesses = self.deepest = 0


stats = Stats()


def bits(mask):
    while mask:
        low = mask & -mask
        yield low
        mask ^= low


class Board(object):
    def __init__(self, cells=None):
        self.cells = [ALL] * 81 if cells is None else cells[:]

    @staticmethod
    def parse(text):
        if len(text) != 81:
            raise ValueError
        board = Board()
        for cell, c in enumerate(list(text)):
            if "1" <= c <= "9":
                board.assign(cell, 1 << (int(c) - 1))
        return board

    @property
    def solved(self):
        return self.most_constrained() < 0

    def assign(self, cell, bit):
        for other in bits(self.cells[cell] & ~bit):
            self.eliminate(cell, other)

    def eliminate(self, cell, bit):
        if not self.cells[cell] & bit:
            return
        self.cells[cell] &= ~bit
        left = self.cells[cell]
        if left == 0:
            raise Contradiction
        if COUNT[left] == 1:
            for peer in PEERS[cell]:
                self.eliminate(peer, left)
        for unit in UNITS[cell]:
            places = [place for place in unit if self.cells[place] & bit]
            if not places:
                raise Contradiction()
            elif len(places) == 1:
                place, = places
                self.assign(place, bit)

    def most_constrained(self):
        best, fewest = -1, 10
        for cell in xrange(81):
            n = COUNT[self.cells[cell]]
            if 1 < n < fewest:
                best, fewest = cell, n
        return best

    def show(self):
        for r, row in enumerate(ROWS):
            if r in (3, 6):
                print "+".join(["-" * 6, "-" * 7, "-" * 6])
            for cell in row:
                if cell % 9 in [3, 6]:
                    print "|",
                print DIGIT.get(self.cells[cell], "."),
            print


def search(board, depth=0):
    stats.deepest = max(stats.deepest, depth)
    if board.solved:
        return board
    cell = board.most_constrained()
    for bit in bits(board.cells[cell]):
        stats.guesses += 1
        attempt = Board(cells=board.cells)
        try:
            attempt.assign(cell, bit)
            return search(attempt, depth=depth + 1)
        except Contradiction:
            continue
    raise Contradiction


def entry_point(argv):
    for puzzle in PUZZLES:
        stats.reset()
        try:
            search(Board.parse(puzzle)).show()
        except Contradiction:
            print "no solution"
        except ValueError:
            print "not a puzzle:", puzzle
        finally:
            print "guesses:", stats.guesses, "depth:", stats.deepest
    return 0
