#!/usr/bin/env python3
"""Usage: check_against_python.py PROGRAM FOLDER TOLERANCE

Checks that `PROGRAM FOLDER` prints the words of FOLDER/expected.txt, and its numbers to within
TOLERANCE, which is relative for those above 1. A last word "..." stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

NUMBER = r"-?\d+\.\d+"


def agree(line, expected, tolerance):
    if re.sub(NUMBER, "#", line).split() != re.sub(NUMBER, "#", expected).split():
        return False
    numbers = [[float(x) for x in re.findall(NUMBER, text)] for text in (line, expected)]
    return all(abs(x - y) <= tolerance * max(abs(y), 1) for x, y in zip(*numbers))


program, folder, tolerance = sys.argv[1:]
output = subprocess.check_output([program, folder], encoding="utf-8", errors="replace")
expected = Path(folder, "expected.txt").read_text(encoding="utf-8")
lines, expected_lines = ([x for x in text.splitlines() if x] for text in (output, expected))
if expected_lines[-1] == "..." and len(lines) >= len(expected_lines):
    lines[len(expected_lines) - 1 :] = ["..."]
if len(lines) != len(expected_lines) or not all(
    agree(*pair, float(tolerance)) for pair in zip(lines, expected_lines)
):
    sys.exit(f"The program printed:\n{output}\nPython got:\n{expected}")
