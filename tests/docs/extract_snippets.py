"""Usage: extract_snippets.py FOLDER LIBRARY_HEADERS PAGE...

Turns the pages' snippets into programs in FOLDER: NAME.cpp, and NAME.json for run_snippets.py.
FOLDER/programs.cmake lists them. A whole program stays as it is. The other snippets share a program
with those that include the same of LIBRARY_HEADERS, a CMake list of headers that need a library.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from pages import ROOT, snippets

INCLUDE = re.compile(r'^ *#include [<"](.*)[>"].*', re.M)


def parts(snippet):
    return [code for code in (snippet.given, snippet.code) if code]


def located(snippet, line, text):
    """The text, such that a compiler's messages about it name the page."""
    return f'#line {line} "{snippet.page.as_posix()}"\n{text}\n'


def source_of_fragments(fragments):
    """A program whose argument is the number of the fragment to run."""
    source = "#include <iostream>\n#include <ndview/ndview.hpp>\n#include <string>\n"
    functions = ""
    for number, snippet in enumerate(fragments):
        functions += f"static void snippet_{number}() {{\n"
        for code in parts(snippet):
            for line, text in enumerate(code.text.splitlines(), code.line):
                if INCLUDE.match(text):
                    source += located(snippet, line, text)
            functions += located(snippet, code.line, INCLUDE.sub("", code.text))
        functions += "}\n"
    table = ", ".join(f"snippet_{number}" for number in range(len(fragments)))
    main = f"void (*const snippets[])() = {{{table}}};\nsnippets[std::stoi(arguments[1])]();"
    return f"{source}{functions}int main(int, char** arguments) {{\n{main}\n}}\n"


def write_if_changed(path, text):
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")


def main(folder, library_headers, *pages):
    folder = Path(folder)
    programs = defaultdict(list)
    for page in map(Path, pages):
        for number, snippet in enumerate(snippets(page), 1):
            if snippet.excerpt:
                continue
            included = {name for code in parts(snippet) for name in INCLUDE.findall(code.text)}
            headers = sorted(included & set(library_headers.split(";")))
            if snippet.is_program:
                words = [str(page.relative_to(ROOT).with_suffix("")), str(number)]
            else:
                words = [header.removeprefix("ndview/").split(".")[0] for header in headers]
            name = re.sub(r"\W", "_", "_".join(["snippets", *words])).lower()
            programs[name, " ".join(headers)].append(snippet)

    for (name, _), members in programs.items():
        first = members[0]
        if first.is_program:
            source = located(first, first.code.line, first.code.text)
        else:
            source = source_of_fragments(members)
        runs = [
            {"place": s.place, "arguments": [] if s.is_program else [str(n)], "output": s.output}
            for n, s in enumerate(members)
            if s.runs
        ]
        write_if_changed(folder / f"{name}.cpp", source)
        write_if_changed(folder / f"{name}.json", json.dumps(runs))
    calls = "".join(f"add_snippet_program({name} {headers})\n" for name, headers in programs)
    write_if_changed(folder / "programs.cmake", calls)


main(*sys.argv[1:])
