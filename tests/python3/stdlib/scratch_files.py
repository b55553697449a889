"""tempfile and glob."""

import glob
import os
import tempfile

with tempfile.TemporaryDirectory(prefix="vm") as folder:
    os.makedirs(folder + "/lib/inner")
    for name in ("a.lox", ".hidden.lox", "lib/b.lox", "lib/inner/c.txt"):
        with open(f"{folder}/{name}", "w"):
            pass
    for pattern in ("*.lox", "*/", "**/*.lox", "lib/**", "lib/*/[a-c].???", "none/*"):
        found = glob.glob(f"{folder}/{pattern}", recursive=True)
        print(sorted(path.removeprefix(folder) for path in found))
    with tempfile.NamedTemporaryFile("w+", suffix=".lox", dir=folder) as script:
        script.write("print 1;\n")
        script.seek(0)
        print(list(script), script.name.endswith(".lox"), os.path.exists(script.name))
    print(os.path.exists(script.name))
print(os.path.exists(folder))
