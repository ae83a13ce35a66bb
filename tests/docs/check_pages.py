"""Usage: check_pages.py PAGE...

Checks what needs no compiler: that no C++ hides outside a snippet, that excerpts match their files,
and that links within the repository lead somewhere.
"""

import re
import sys
from pathlib import Path

from pages import ROOT, faults, finish, line_at, prose, snippets


def is_excerpt(text, source):
    """Whether the runs of lines between `// ...` are in the source, in order, however indented."""

    def lines(code):
        return "".join(f"\n{line.strip()}\n" for line in code.splitlines() if line.strip())

    runs = re.split(r"^ *// \.\.\.$", text, flags=re.M)
    return re.search(".*".join(re.escape(lines(run)) for run in runs), lines(source), re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    text = re.sub(r"`[^`\n]*`|<!--.*?-->", lambda s: "\n" * s[0].count("\n"), prose(page), flags=re.S)
    for link in re.finditer(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / link[1] if link[1] else page
        if not target.exists() or (link[2] and target.suffix == ".md" and link[2] not in anchors(target)):
            yield line_at(text, link.start()), f"the link {link[0][1:]} leads nowhere"


def problems(pages):
    for page in map(Path, pages):
        for line, message in [*faults(page), *broken_links(page)]:
            yield f"{page}:{line}: {message}"
        for snippet in snippets(page):
            if snippet.output is not None and (snippet.excerpt or not snippet.runs):
                yield f"{snippet.place}: shows an output, but is not run"
            if snippet.excerpt:
                source = ROOT / snippet.excerpt
                if not source.is_file() or not is_excerpt(snippet.code.text, source.read_text("utf-8")):
                    yield f"{snippet.place}: is not an excerpt of {snippet.excerpt}"


finish(problems(sys.argv[1:]))
