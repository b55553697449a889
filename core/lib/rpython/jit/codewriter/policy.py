"""Which functions the JIT may trace into. Hints on the functions themselves say the rest."""


class JitPolicy(object):
    def __init__(self, jithookiface=None):
        if jithookiface is not None:
            raise NotImplementedError("Kindling has no JIT hooks: read --jit-log instead")


class StopAtXPolicy(JitPolicy):
    def __init__(self, *funcs):
        JitPolicy.__init__(self)
        self.funcs = funcs
        for func in funcs:
            getattr(func, 'im_func', func)._jit_look_inside_ = False
