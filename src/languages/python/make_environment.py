"""Makes a virtual environment in which the checkout's code comes before any installed copy.

Arguments: the environment's folder, and the checkout's import roots.
"""

import glob
import os
import subprocess
import sys

# Runs at every start of the environment's Python. Bytecode is trusted by its source's size and
# modification second, which two trees can share, so none is written.
STARTUP = """\
import os
import sys

sys.dont_write_bytecode = True
checkout = os.path.dirname(sys.prefix)
site_packages = os.path.dirname(__file__)
place = sys.path.index(site_packages) if site_packages in sys.path else 0
if not sys.flags.isolated:
    sys.path[place:place] = [os.path.normpath(os.path.join(checkout, root)) for root in {roots}]
"""


def write(folder, name, text):
    with open(os.path.join(folder, name), "w") as file:
        file.write(text)


def main(folder, *roots):
    python = os.path.realpath(sys.executable)
    if not os.path.exists(os.path.join(folder, "bin", "python")):
        subprocess.check_call([python, "-I", "-m", "venv", "--without-pip", folder])
    write(folder, ".gitignore", "*\n")
    site_packages = glob.glob(os.path.join(folder, "lib", "*", "site-packages"))[0]
    write(site_packages, "_redgreen_checkout.py", STARTUP.format(roots=ascii(roots)))
    write(site_packages, "_redgreen_checkout.pth", "import _redgreen_checkout\n")
    # A name that does not depend on Python's version, for searches of the installed packages.
    link = os.path.join(folder, "packages")
    if not os.path.lexists(link):
        os.symlink(os.path.relpath(site_packages, folder), link)


main(*sys.argv[1:])
