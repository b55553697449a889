"""An object keeps its hash and its id when it leaves the nursery, and shares the id with none."""
from rpython.rlib import rgc
from rpython.rlib.objectmodel import compute_identity_hash, compute_unique_id


class Empty(object):
    pass


class Full(Empty):
    def __init__(self, text):
        self.text = text


PREBUILT = Empty()


def main(argv):
    objects = [PREBUILT]
    hashes = [compute_identity_hash(PREBUILT)]
    ids = {compute_unique_id(PREBUILT): 0}
    for i in range(1, 600):
        obj = Full(str(i)) if i % 2 else Empty()
        if i % 100 == 0:
            rgc.collect()
        objects.append(obj)
        hashes.append(compute_identity_hash(obj))
        ids[compute_unique_id(obj)] = i
    rgc.collect()
    same = 0
    for i in range(len(objects)):
        obj = objects[i]
        if isinstance(obj, Full):
            assert obj.text == str(i)
        same += compute_identity_hash(obj) == hashes[i] and ids[compute_unique_id(obj)] == i
    print len(ids), same
    return 0
