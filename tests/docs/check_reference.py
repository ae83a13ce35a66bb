"""Checks that docs/reference.md lists every public name, and that what it lists exists."""

import re

from pages import ROOT, finish, prose
from public_names import public_names

PAGE = ROOT / "docs/reference.md"
INCLUDE = ROOT / "include/ndview"


def entries(page):
    """Yields (line, name) for the names in tables' first cells, and their ticked _into forms."""
    has_into_column = False
    for line, row in enumerate(page.splitlines(), 1):
        if not row.startswith("|"):
            is_heading, has_into_column = True, False
        elif is_heading:
            is_heading, has_into_column = False, row.endswith("`_into` |")
        else:
            for span in re.findall(r"`(.*?)`", row.split("|")[1]):
                if name := re.match(r"[\w/]+\.hpp|\w+", span):
                    yield line, name[0]
                    if has_into_column and row.endswith("✓ |"):
                        yield line, name[0] + "_into"


def problems():
    page = prose(PAGE)
    listed = list(entries(page))
    mentioned = {name for _, name in listed}
    mentioned.update(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", page))))

    existing = set()
    for header in sorted(INCLUDE.rglob("*.hpp")):
        names = public_names(header)
        for name in sorted(names - mentioned):
            yield f"{header}: the public name `{name}` is not in {PAGE.name}"
        existing |= names | {header.relative_to(INCLUDE).as_posix()}
        existing.update(re.findall(r"\bNDVIEW_\w+|\bNDEBUG\b", header.read_text("utf-8")))
    for line, name in listed:
        if name not in existing:
            yield f"{PAGE}:{line}: no header has `{name}`"


finish(problems())
