"""Takes the checkout's absolute path out of the virtual environment that runs this.

Without a sandbox, every copy of an installed checkout lies in a folder of its own.
"""

import glob
import os
import re
import sys
import sysconfig

checkout = os.path.dirname(sys.prefix)
site_packages = sysconfig.get_path("purelib")

# Installers write the second form where the path is long or has a space.
LAUNCHER = re.compile(
    r"#!{0}\n|#!/bin/sh\n'''exec' [\"']?{0}[\"']? .*\n' '''\n".format(re.escape(sys.prefix) + r"/bin/python[\d.]*")
)
RELATIVE_LAUNCHER = "#!/bin/sh\n'''exec' \"$(dirname -- \"$0\")/python\" \"$0\" \"$@\"\n' '''\n"


def script(text):
    launcher = LAUNCHER.match(text)
    if not launcher:
        return text
    relocated = RELATIVE_LAUNCHER + text[launcher.end() :]
    # Python reads the launcher as a docstring, and allows no second one before an import from __future__.
    compile(relocated, "script", "exec")
    return relocated


def path_file(text):
    lines = text.split("\n")
    return "\n".join(os.path.relpath(it, site_packages) if (it + "/").startswith(checkout + "/") else it for it in lines)


def editable_finder(text):
    return text.replace("'%s/" % checkout, "__import__('sys').prefix.rpartition('/')[0] + '/")


def rewrite(folder, pattern, change, start=""):
    for path in glob.glob(os.path.join(glob.escape(folder), pattern)):
        try:
            with open(path, encoding="utf-8", newline="") as file:
                if file.read(len(start)) != start:
                    continue
                text = start + file.read()
            changed = change(text)
        except (OSError, SyntaxError, ValueError):
            continue
        if changed != text:
            with open(path, "w", encoding="utf-8", newline="") as file:
                file.write(changed)


rewrite(os.path.join(sys.prefix, "bin"), "*", script, start="#!")
rewrite(site_packages, "*.pth", path_file)
rewrite(site_packages, "__editable__*.py", editable_finder)
