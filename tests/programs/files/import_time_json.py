"""Import time can keep a cache, as rply does: JSON in a temporary file, named by a digest."""
import hashlib
import json
import os
import tempfile

DATA = {'rules': [['a"b', -12, 2.5e-3, None, True], {}], 'text': u'\xe9\n\U0001f525', 'big': 10 ** 30}
folder = tempfile.mkdtemp(dir='.')
with tempfile.NamedTemporaryFile(mode='w', dir=folder, delete=False) as stream:
    json.dump(DATA, stream, indent=1)
with open(stream.name) as saved:
    LINES = [str(json.load(saved) == DATA), json.dumps(DATA, sort_keys=True)]
os.unlink(stream.name)
os.rmdir(folder)

for bad in ['[1,]', '{"a" 1}', '[1] 2', '"\\x"', '']:
    try:
        json.loads(bad)
    except ValueError:
        LINES.append('refused')

for name in hashlib.algorithms:
    digest = hashlib.new(name, 'tinder')
    digest.update('box')
    LINES.append(digest.hexdigest())


def main(argv):
    print '\n'.join(LINES)
    return 0


def target(*args):
    return main, None
