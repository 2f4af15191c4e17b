"""Records an installed wheel under a second name, so that pip does not build the same code from source.

Arguments: the wheel's name, and the name of the package that has only source.
"""

import glob
import os
import re
import sys
import sysconfig

wheel, source = (name.replace("-", "_") for name in sys.argv[1:])
site_packages = sysconfig.get_path("purelib")
for folder in glob.glob(os.path.join(glob.escape(site_packages), wheel + "-*.dist-info")):
    copy = os.path.join(site_packages, source + os.path.basename(folder)[len(wheel) :])
    os.makedirs(copy, exist_ok=True)
    with open(os.path.join(folder, "METADATA"), encoding="utf-8") as file:
        metadata = re.sub(r"(?m)^Name: .*", "Name: " + sys.argv[2], file.read(), count=1)
    for name, text in (("METADATA", metadata), ("RECORD", "")):
        with open(os.path.join(copy, name), "w", encoding="utf-8") as file:
            file.write(text)
