"""Usage: check_gdb.py GDB PRINTERS PROGRAM

Runs PROGRAM, which is subject.cpp, in gdb, and compares what it prints with that file's comments.
"""

import pathlib
import re
import subprocess
import sys

gdb, printers, program = sys.argv[1:]
source = pathlib.Path(__file__).with_name("subject.cpp").read_text()
expected = dict(re.findall(r"auto&? (\w+) = .*// gdb: (.*)", source))
assert len(expected) == source.count("  // gdb: ") > 0

commands = [f"source {printers}", "break stop_here", "run", "up", *(f"print {name}" for name in expected)]
arguments = [word for command in commands for word in ("-ex", command)]
run = subprocess.run([gdb, "--batch", "--nx", *arguments, program], capture_output=True, text=True)
shown = re.findall(r"^\$\d+ = (.*)", run.stdout, re.MULTILINE)
if shown != list(expected.values()):
    wrong = [f"{name}: expected {text}" for name, text in expected.items() if text not in shown]
    sys.exit("\n".join([run.stdout, run.stderr, *wrong]))
print(f"gdb shows all {len(shown)} variables")
