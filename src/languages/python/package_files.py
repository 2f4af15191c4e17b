"""Works on the modules of installed packages, without importing them.

Arguments: `declarations` or `break`, and each package's metadata folder.
"""

import ast
import csv
import os
import re
import sys

MAX_DECLARATIONS = 20000
PRIVATE = re.compile(r"_(?!_\w+__$)")


def modules_of(folder):
    """Each module's file, and that file's path without its extensions."""
    with open(os.path.join(folder, "RECORD"), encoding="utf-8") as record:
        paths = sorted(row[0] for row in csv.reader(record) if row)
    found = [re.fullmatch(r"([\w/]+)\.(?:pyi?|(?:[\w-]+\.)?so)", path) for path in paths]
    return [(os.path.join(os.path.dirname(folder), it.group(0)), it.group(1)) for it in found if it]


def declarations(scope, body):
    for node in body:
        name = getattr(node, "name", None)
        if isinstance(node, (ast.If, ast.Try)):
            yield from declarations(scope, node.body)
        elif not isinstance(name, str) or PRIVATE.match(name):
            continue
        elif isinstance(node, ast.ClassDef):
            yield "class %s.%s" % (scope, name)
            yield from declarations(scope + "." + name, node.body)
        else:
            # Python 3.8 and earlier cannot print a syntax tree.
            names = ", ".join(it.arg for it in node.args.args + node.args.kwonlyargs)
            yield "def %s.%s(%s)" % (scope, name, ast.unparse(node.args) if hasattr(ast, "unparse") else names)


def print_declarations(modules):
    lines = set()
    public = [it for it in modules if not any(PRIVATE.match(part) for part in it[1].split("/"))]
    # Some packages define everything in private modules, and export it from the top.
    for path, module in public if len(public) > 2 else modules:
        try:
            with open(path, "rb") as source:
                body = [] if path.endswith(".so") else ast.parse(source.read()).body
            lines.update(declarations(module.replace("/__init__", "").replace("/", "."), body))
        except (OSError, RecursionError, SyntaxError, ValueError):
            continue
    print("\n".join(sorted(lines, key=lambda line: line.split(" ", 1)[1])[:MAX_DECLARATIONS]))


def break_modules(modules):
    """Raises no ImportError, which code that can do without the package would catch."""
    for path, module in modules:
        os.remove(path)
    for path, module in modules:
        with open(path[: path.rindex(module)] + module + ".py", "w") as source:
            source.write("raise RuntimeError('This module was loaded.')\n")
    sys.exit(not modules)


action = {"declarations": print_declarations, "break": break_modules}[sys.argv[1]]
action([module for folder in sys.argv[2:] for module in modules_of(folder)])
