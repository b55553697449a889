"""Another name for `StringIO`."""
from StringIO import StringIO
