"""Usage: check_api.py TAG_FILE

Checks that Doxygen saw every public name: it cannot warn of one that its input filter dropped.
"""

import sys
from xml.etree import ElementTree

from pages import ROOT, finish
from public_names import public_names

tags = ElementTree.parse(sys.argv[1])
seen = {name.text.rpartition("::")[2] for kind in ("name", "enumvalue") for name in tags.iter(kind)}
finish(
    f"{header}: `{name}` is missing from the reference with signatures"
    for header in sorted((ROOT / "include").rglob("*.hpp"))
    for name in sorted(public_names(header) - seen)
)
