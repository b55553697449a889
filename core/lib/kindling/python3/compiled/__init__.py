"""All that rewritten code names. An operation that can raise takes its site first."""
from kindling.python3 import py
from kindling.python3.compiled.arithmetic import *
from kindling.python3.compiled.calls import *
from kindling.python3.compiled.containers import *
from kindling.python3.compiled.control import *
from kindling.python3.compiled.hints import *
from kindling.python3.compiled.linking import *
from kindling.python3.compiled.patterns import *
from kindling.python3.compiled.source_text import without_compiler
from kindling.python3.compiled.start import starter
from kindling.python3.compiled.strings import *
from kindling.python3.compiled.variables import *
from kindling.python3.model import function_types, root_types
from kindling.python3.model.classes import Variable
from kindling.python3.model.errors import Raised
from kindling.python3.model.functions import Function, Signature
from kindling.python3.model.names import name
from kindling.python3.model.state import STATE
from kindling.python3.model.tracebacks import describe_sites
from kindling.python3.model.types import type_of

NONE, TRUE, FALSE, ELLIPSIS = py.NONE, py.TRUE, py.FALSE, py.ELLIPSIS
Float, List, Tuple = py.Float, py.List, py.Tuple
