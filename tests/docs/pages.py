"""Reads the C++ snippets of a Markdown page, or of a header's doc comments.

A ```cpp block with `int main` is a whole program. Any other is the body of a function, which sees
<iostream>, <ndview/ndview.hpp> and the block's own #include lines. A ```text block straight after
either is what it must print. Comments straight before a block say more:

    <!-- given: CODE -->        runs first, and declares what the block takes for granted
    <!-- compile only: WHY -->  the block is not run
    <!-- excerpt: PATH -->      it is lines of that file, which is compiled elsewhere; a line that
                                is `// ...` stands for lines left out
"""

import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A block must name one of these, so that no other spelling of C++ escapes the compiler.
LANGUAGES = {"cpp", "text", "console", "sh", "cmake", "python", "json", "make", "meson"}

FENCE = re.compile(
    r"^[ >]*(?P<fence>```+|~~~+)(?P<language>.*)\n(?P<body>(?:.*\n)*?)[ >]*(?P=fence)$", re.M
)
COMMENT = re.compile(
    r"<!--\s*(?P<key>given|compile only|excerpt):(?P<value>(?:(?!-->).)*)-->\s*\Z", re.S
)
INDENTED_CODE = re.compile(r"(?<=\n\n) {4,}(#include|.*;$)", re.M)


@dataclass
class Code:
    line: int
    text: str


@dataclass
class Snippet:
    page: Path
    code: Code
    given: Code = None
    excerpt: str = None
    runs: bool = True
    output: str = None

    @property
    def place(self):
        return f"{self.page}:{self.code.line}"

    @property
    def is_program(self):
        return re.search(r"^int main\(", self.code.text, re.M) is not None


def markdown(page):
    """The text of a page. For a header that is its doc comments, each on its own line."""
    text = page.read_text("utf-8")
    if page.suffix == ".md":
        return text
    return re.sub(r"^(?: */// ?(.*)|.*)$", lambda line: line[1] or "", text, flags=re.M)


def line_at(text, position):
    return text.count("\n", 0, position) + 1


def blanked(pattern, text):
    """The text without the pattern's matches, but with its lines where they were."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def prose(page):
    """The page without its blocks."""
    return blanked(FENCE, markdown(page))


def faults(page):
    """What could hide C++ from `snippets`."""
    text = markdown(page)
    for block in FENCE.finditer(text):
        if block["language"] not in LANGUAGES:
            yield line_at(text, block.start()), f"label this block as one of {sorted(LANGUAGES)}"
    rest = prose(page)
    for code in INDENTED_CODE.finditer(rest):
        yield line_at(rest, code.start()), "put C++ in a ```cpp block"
    for fence in re.finditer(r"^[ >]*(```|~~~)", rest, re.M):
        yield line_at(rest, fence.start()), "this block is never closed"


def snippets(page):
    text = markdown(page)
    blocks = list(FENCE.finditer(text))
    for block, following in zip(blocks, blocks[1:] + [None]):
        if block["language"] != "cpp":
            continue
        snippet = Snippet(page, Code(line_at(text, block.start("body")), body(block)))
        end = block.start()
        while comment := COMMENT.search(text, 0, end):
            end = comment.start()
            if comment["key"] == "given":
                snippet.given = Code(line_at(text, comment.start("value")), comment["value"])
            elif comment["key"] == "excerpt":
                snippet.excerpt = comment["value"].strip()
            else:
                snippet.runs = False
        if following and following["language"] == "text":
            if not text[block.end() : following.start()].strip():
                snippet.output = body(following)
        yield snippet


def body(block):
    is_indented = block[0].startswith(" ")
    return textwrap.dedent(block["body"]) if is_indented else block["body"]


def finish(problems):
    """Prints each problem, and exits with failure if there was one."""
    problems = list(problems)
    for problem in problems:
        print(problem)
    sys.exit(bool(problems))
