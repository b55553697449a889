"""Where a program leaves its name for RPython's trace viewer. Nothing here reads it."""


class HighLevelJitInfo(object):
    sys_executable = None


highleveljitinfo = HighLevelJitInfo()
