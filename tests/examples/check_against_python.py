#!/usr/bin/env python3
"""Usage: check_against_python.py PROGRAM FOLDER

Checks that `PROGRAM FOLDER` prints the words of FOLDER/expected.txt, and nearly its numbers.
"""

import re
import subprocess
import sys
from pathlib import Path

# Both sides print six decimals, and run the layers in float32 in their own order.
TOLERANCE = 1e-5


def agree(word, expected):
    if all(re.fullmatch(r"-?\d+\.\d+", text) for text in (word, expected)):
        return abs(float(word) - float(expected)) <= TOLERANCE
    return word == expected


program, folder = sys.argv[1:]
output = subprocess.check_output([program, folder], encoding="utf-8")
expected = Path(folder, "expected.txt").read_text(encoding="utf-8")
words, expected_words = output.split(), expected.split()
if not words or len(words) != len(expected_words) or not all(map(agree, words, expected_words)):
    sys.exit(f"The program printed:\n{output}\nPython got:\n{expected}")
