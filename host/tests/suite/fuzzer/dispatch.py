# Runs the guests. Each of their functions is either walked as a tree or compiled to bytecode.
DO, IF, LOOP, TRY, CALL, BREAK, CONTINUE, RETURN, START, JUMP = range(10)
KINDS = {'do': DO, 'if': IF, 'loop': LOOP, 'try': TRY, 'call': CALL, 'break': BREAK,
         'continue': CONTINUE, 'return': RETURN}
NEW_FRAME, HIDDEN_CALL, SAME_FRAME, PARENT_FRAME, SEEN_FRAME, LEAKED_FRAME = range(6)
EACH_ACTION = unrolling_iterable(enumerate(ACTIONS))
EACH_TEST = unrolling_iterable(enumerate(TESTS))
VIRTUALIZABLES = ['f'] if VIRTUALIZABLE else []


class Break(Exception):
    pass


class Continue(Exception):
    pass


class Return(Exception):
    def __init__(self, box):
        self.box = box


class Node(object):
    _immutable_fields_ = ['function', 'kind', 'k', 'a', 'b', 'body[*]']

    def __init__(self, function, kind, k, a, b, body):
        self.function = function
        self.kind = kind
        self.k = k
        self.a = a
        self.b = b
        self.body = body[:]

    @jit.unroll_safe
    def run_body(self, f):
        for node in self.body:
            node.run(f)

    def run(self, f):
        if self.kind == CALL:
            call(self.function.guest, f, self.k, self.a, self.b)
        elif self.kind == BREAK:
            raise Break
        elif self.kind == CONTINUE:
            raise Continue
        else:
            raise Return(f.locals[self.a])


class Do(Node):
    def run(self, f):
        f.n = ACTIONS[self.k](f, self.a, self.b, f.n)


class If(Node):
    def run(self, f):
        if TESTS[self.k](f, self.a, self.b, f.n):
            self.run_body(f)


class Try(Node):
    def run(self, f):
        try:
            self.run_body(f)
        except Thrown as thrown:
            f.locals[0] = thrown.box


tree_driver = jit.JitDriver(greens=['self'], reds=['left', 'f'], name='tree',
                            virtualizables=VIRTUALIZABLES if TREE_OWNS_FRAME else [])


class Loop(Node):
    def run(self, f):
        left = self.k
        while True:
            tree_driver.jit_merge_point(self=self, left=left, f=f)
            if left <= 0:
                break
            left -= 1
            f.counts[self.a] = left
            world.tick()
            try:
                self.run_body(f)
            except Break:
                break
            except Continue:
                pass


class Bytecode(object):
    """Five words an instruction: the kind, three operands, and where an exception goes."""
    _immutable_fields_ = ['guest', 'words[*]']

    def __init__(self, guest, body):
        self.guest = guest
        self.draft = []
        self.add_all(body, [], [], [])
        self.add(RETURN, 0, 0, 0, [])
        self.words = self.draft[:]

    def add(self, kind, k, a, b, catches):
        self.draft.extend([kind, k, a, b, -1])
        catches.append(len(self.draft) - 1)
        return len(self.draft) - 4

    def point(self, holes, target):
        for hole in holes:
            self.draft[hole] = target

    def add_all(self, body, breaks, continues, catches):
        for node in body:
            holes = []
            if node.kind == IF:
                self.add(IF, node.k, node.a, node.b, catches)
                holes.append(self.add(JUMP, 0, 0, 0, []))
                self.add_all(node.body, breaks, continues, catches)
            elif node.kind == TRY:
                self.add_all(node.body, breaks, continues, holes)
            elif node.kind == LOOP:
                self.add(START, node.k, node.a, 0, [])
                top = len(self.draft)
                holes.append(self.add(LOOP, 0, node.a, 0, []))
                again = []
                self.add_all(node.body, holes, again, catches)
                again.append(self.add(JUMP, 0, 0, 0, []))
                self.point(again, top)
            elif node.kind == BREAK:
                breaks.append(self.add(JUMP, 0, 0, 0, []))
            elif node.kind == CONTINUE:
                continues.append(self.add(JUMP, 0, 0, 0, []))
            else:
                self.add(node.kind, node.k, node.a, node.b, catches)
            self.point(holes, len(self.draft))


def unrolls(pc, code):
    return pc % 3 == 0


bytecode_driver = jit.JitDriver(
    greens=['pc', 'code'], reds=['n', 'f'], virtualizables=VIRTUALIZABLES, name='bytecode',
    get_printable_location=lambda pc, code: str(pc), is_recursive=True,
    should_unroll_one_iteration=unrolls if UNROLLS_ONE_ITERATION else None)


def interpret(code, f):
    pc = 0
    n = f.n
    while True:
        bytecode_driver.jit_merge_point(pc=pc, code=code, n=n, f=f)
        if ACCESS_DIRECTLY:
            f = jit.hint(f, access_directly=True)
        kind, k, a, b = code.words[pc], code.words[pc + 1], code.words[pc + 2], code.words[pc + 3]
        jit.assert_green(kind)
        assert a >= 0
        next = pc + 5
        try:
            if kind == DO:
                for index, action in EACH_ACTION:
                    if index == k:
                        n = action(f, a, b, n)
                        break
            elif kind == IF:
                for index, test in EACH_TEST:
                    if index == k:
                        if test(f, a, b, n):
                            next += 5
                        break
            elif kind == START:
                f.counts[a] = k
            elif kind == LOOP:
                if f.counts[a] <= 0:
                    next = k
                else:
                    f.counts[a] -= 1
                    world.tick()
            elif kind == JUMP:
                next = k
            elif kind == CALL:
                call(code.guest, f, k, a, b)
            else:
                f.n = n
                return f.locals[a]
        except Thrown as thrown:
            next = code.words[pc + 4]
            if next < 0:
                raise
            f.locals[0] = thrown.box
        is_backward = next < pc
        pc = next
        if CAN_ENTER_JIT and is_backward:
            bytecode_driver.can_enter_jit(pc=pc, code=code, n=n, f=f)


entry_driver = jit.JitDriver(greens=['self'], reds=['f'], name='entry', is_recursive=True,
                             virtualizables=VIRTUALIZABLES)


class Function(object):
    _immutable_fields_ = ['guest', 'tree', 'code']

    def __init__(self, guest, is_tree, lines):
        self.guest = guest
        self.tree = Node(self, TRY, 0, 0, 0, self.parse(lines, 2))
        self.code = None if is_tree else Bytecode(guest, self.tree.body)

    def parse(self, lines, depth):
        nodes = []
        while lines and lines[-1].startswith('    ' * depth):
            name, k, a, b = lines.pop().strip(' ').split(' ')
            kind = KINDS[name]
            make = (Do if kind == DO else If if kind == IF else Loop if kind == LOOP else
                    Try if kind == TRY else Node)
            nodes.append(make(self, kind, int(k), int(a), int(b), self.parse(lines, depth + 1)))
        return nodes

    def run(self, f):
        if self.code is not None:
            return interpret(self.code, f)
        return self.walk(f)

    def walk(self, f):
        if TREE_ENTRY:
            entry_driver.jit_merge_point(self=self, f=f)
        try:
            self.tree.run_body(f)
        except Return as returned:
            return returned.box
        return f.locals[0]


class Guest(object):
    def __init__(self, lines):
        self.functions = []
        while lines and lines[-1].startswith(' '):
            self.functions.append(Function(self, lines.pop().endswith('tree'), lines))

    @jit.elidable
    def function(self, index):
        return self.functions[index % len(self.functions)]


@jit.dont_look_inside
def run_hidden(function, f):
    return function.run(f)


def call(guest, f, k, a, how):
    assert a >= 0
    world.tick()
    if world.depth > (40 if DEEP_CALLS else 4):
        return
    function = guest.function(k)
    world.depth += 1
    try:
        if how == SAME_FRAME:
            f.locals[a] = function.run(f)
        elif how == PARENT_FRAME:
            f.locals[a] = function.run(f.parent())
        elif how == LEAKED_FRAME and world.leaked is not None:
            f.locals[a] = function.run(world.leaked)
        else:
            f.locals[a] = call_in_new_frame(function, f, a, how)
    finally:
        world.depth -= 1


def call_in_new_frame(function, f, a, how):
    callee = OtherFrame(f.locals[a], Cell(a, YES)) if a == 3 else Frame(f.locals[a], f.q)
    callee.words[0] = f.words[a]
    reference = jit.virtual_ref(f) if VIRTUAL_REFS else f
    callee.set_parent(reference)
    try:
        return run_hidden(function, callee) if how == HIDDEN_CALL else function.run(callee)
    finally:
        callee.set_parent(None)
        if VIRTUAL_REFS:
            jit.virtual_ref_finish(reference, f)
        if how == SEEN_FRAME:
            world.see(callee.digest())


def run_guest(guest, fuel):
    world.reset(fuel)
    while world.fuel > 0:
        f = Frame(Int(world.fuel), world.p)
        try:
            world.tick()
            world.see(guest.function(0).run(f).digest(2))
        except Thrown as thrown:
            world.see(thrown.box.digest(2))
        except Halt:
            pass
        world.see(f.digest())
    return world.digest()


def main(argv):
    lines = GUESTS.strip('\n').split('\n')
    lines.reverse()
    while lines:
        fuel, params = lines.pop().split(' ')
        jit.set_user_param(None, 'default,' + params)
        print fuel, params, run_guest(Guest(lines), int(fuel))
    return 0

