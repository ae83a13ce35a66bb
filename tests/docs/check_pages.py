"""Usage: check_pages.py PAGE...

Checks what needs no compiler: that no C++ hides outside a snippet, that excerpts match their files,
and that links within the repository lead somewhere.
"""

import re
import sys
from pathlib import Path

from pages import ROOT, blanked, faults, finish, line_at, prose, snippets


def is_excerpt(text, file):
    """Whether the runs of lines between `// ...` are in the file, in order, however indented."""

    def lines(code):
        return "".join(f"\n{line.strip()}\n" for line in code.splitlines() if line.strip())

    runs = re.split(r"^ *// \.\.\.$", text, flags=re.M)
    pattern = ".*".join(re.escape(lines(run)) for run in runs)
    return file.is_file() and re.search(pattern, lines(file.read_text("utf-8")), re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    text = blanked(re.compile(r"`[^`\n]*`|<!--.*?-->", re.S), prose(page))
    for link in re.finditer(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / link[1] if link[1] else page
        heading = link[2] if target.suffix == ".md" else ""
        if not target.exists() or (heading and heading not in anchors(target)):
            yield line_at(text, link.start()), f"the link {link[0][1:]} leads nowhere"


def problems(pages):
    for page in map(Path, pages):
        for line, message in [*faults(page), *broken_links(page)]:
            yield f"{page}:{line}: {message}"
        for snippet in snippets(page):
            if snippet.output is not None and (snippet.excerpt or not snippet.runs):
                yield f"{snippet.place}: shows an output, but is not run"
            if snippet.excerpt and not is_excerpt(snippet.code.text, ROOT / snippet.excerpt):
                yield f"{snippet.place}: is not an excerpt of {snippet.excerpt}"


finish(problems(sys.argv[1:]))
