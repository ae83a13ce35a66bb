"""Usage: run_snippets.py RUNS COMMAND...

Runs each snippet of the JSON file RUNS in a folder of its own, and compares its output with the
page's. The tutorial's data is there, at the same path as in a checkout.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, finish

DATA = "examples/ner/data"


def problems(runs, *command):
    for run in json.loads(Path(runs).read_text()):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / DATA, Path(folder, DATA))
            result = subprocess.run(
                [*command, *run["arguments"]], cwd=folder, capture_output=True, encoding="utf-8"
            )
        if result.returncode != 0:
            yield f"{run['place']}: exits with {result.returncode}\n{result.stderr}"
        elif run["output"] not in (None, result.stdout):
            yield f"{run['place']}: prints\n{result.stdout}but the page shows\n{run['output']}"


finish(problems(*sys.argv[1:]))
