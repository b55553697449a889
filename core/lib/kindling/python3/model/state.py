"""What a running program has only one of."""
from kindling.python3 import py


class State(object):
    _immutable_fields_ = ['recursion_limit?']

    def __init__(self):
        self.argv = []
        self.start_folder = u''
        self.depth = 0
        self.recursion_limit = 1000
        # The exception whose handler is running, in the innermost generator or outside any.
        self.handled = None
        # The same for what has resumed that generator.
        self.handled_outside = None
        self.running_module = None
        self.imported = []
        self.module_table = None

    def current_exception(self):
        return self.handled or self.handled_outside

    def absolute(self, path):
        """A path that was relative when the run began."""
        return path if path.startswith(u'/') else self.start_folder.rstrip(u'/') + u'/' + path

    def modules(self):
        """`sys.modules`, which is made only for a program that looks at it."""
        if self.module_table is None:
            self.module_table = py.Dict()
            for module in self.imported:
                self.module_table.store(py.Str(module.name), module)
        return self.module_table


STATE = State()
