"""The `driver` that a program's `target` function receives."""


class Options(object):
    """A group of translation options. One that was never set is an empty, false group."""

    def __getattr__(self, name):
        if name.startswith('__'):
            raise AttributeError(name)
        group = self.__dict__[name] = Options()
        return group

    def __nonzero__(self):
        return False

    def set(self, **options):
        self.__dict__.update(options)

    suggest = set


driver = Options()
driver.exe_name = 'target-c'
driver.config.translation.jit = True
