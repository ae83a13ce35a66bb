"""Usage: interface.py HEADER

Doxygen's input filter. Prints a header as its users see it: in namespace ndv, under its topic, and
without what is private or exists only to refuse a mistake. Lines keep their numbers, for Doxygen's
warnings. It relies on clang-format's layout.
"""

import re
import sys
from pathlib import Path

# The first pattern that matches a header's path names its group in topics.dox.
TOPICS = {
    r"core/dtype/": "element_types",
    r"core/error": "errors",
    r"core/view/(allocate|copy)|ops/cast/|ops/arrange/(contiguous|create|literal)": "making",
    r"core/": "views",
    r"ops/softmax/": "softmax",
    r"ops/(ranking|sort)/(?!percentile|unique)": "ranking",
    r"ops/elementwise/": "elementwise",
    r"ops/(reduce|sort)/|engine/": "reductions",
    r"ops/(select|arrange)/": "selecting",
    r"ops/sampling/": "sampling",
    r"ops/vision/": "vision",
    r"ops/linalg/|fft": "linalg",
    r"sparse/": "sparse",
    r"io/": "files",
    r"interop/": "adapters",
    r"parallel/|simd/|version": "machine",
}

# The classes in ndv::detail that give public types their members.
BASES = "Strided|ViewsOfViews|AsElement|NarrowFloat|SparseBase|Owning"

NOT_CODE = re.compile(r""" *//.*|"(\\.|[^"\\])*"|(?<!\w)'(\\.|[^'\\])'""")
CLASS = re.compile(r"^ *(class|struct) [^;{]*\{$", re.M)
DIRECTIVE = re.compile(r"(//.*\n)*#")
NOT_INTERFACE = [
    r"\{\s+(static_assert\(\s*(detail::)?never<|(detail::)?refuse_)",  # overloads that refuse a mistake
    r"NDVIEW_GIVES_INTEGERS",  # and those that warn of one
    r"\((detail::)?Access ",  # constructors that take the library's key
    r"\A(?!.*///).*= (default|delete);\n\Z",
    r"^\w+\([^{]*\)\s+-> \w+<[^{]*;\n\Z",  # deduction guides
    r"\A *(using \w+::|using namespace)|^namespace \w+ \{\}|^NDVIEW_ELEMENT_OPERATOR",
    r"^(class|struct) \w+;\n\Z",
]
# Macros that declare operators, and the comment that they share.
OPERATORS = re.compile(r"((?:^ */// .*\n)+)((?: *NDVIEW_\w+_OPERATOR\(.*\)\n)+)", re.M)


def declarations(lines):
    """Yields each declaration with its comment. A namespace's two ends stand by themselves."""
    text, depth = "", 0
    for line in lines:
        text += line
        code = NOT_CODE.sub("", line).strip()
        if depth == 0 and re.match(r"(inline )?namespace .*\{$|\}", line):
            is_whole = True
        elif DIRECTIVE.match(text):
            is_whole = not line.endswith("\\\n")
        else:
            depth += sum(map(code.count, "({")) - sum(map(code.count, ")}"))
            ends = re.search(r"[;}]$|^\w+:$|_OPERATOR\(.*\)$|^NDVIEW_\w+\(.*\)$", code) or not line.strip()
            is_whole = depth == 0 and ends
        if is_whole:
            yield text
            text = ""


def blank(text):
    return "\n" * text.count("\n")


def with_plain_bases(head):
    """Doxygen cannot follow a base that is another's template argument, so both are named."""
    plain = re.sub(r"ViewsOfViews<.*?,\s+((?:detail::)?\w+(?:<T, Rank>)?),\s+\w+>",
                   r"ViewsOfViews, public \1", head, flags=re.S)
    # A tensor has those members from its view.
    plain = re.sub(r"detail::ViewsOfViews, public (?=\w+View)", "", plain)
    plain = re.sub(r"Owning<(.*)> \{", r"Owning, public \1 {", plain)
    plain = re.sub(r" : public (Base|View) \{", " {", plain)
    return plain + "\n" * (head.count("\n") - plain.count("\n"))


def with_comment_on_each(run):
    comment = " ".join(re.findall("/// (.*)", run[1]))
    return blank(run[1]) + re.sub("NDVIEW_(?=\\w+\\()", f"/** {comment} */ NDVIEW_", run[2])


def interface(text):
    """The public part of one declaration."""
    head = CLASS.search(text)
    if not head:
        is_hidden = any(re.search(pattern, text, re.M | re.S) for pattern in NOT_INTERFACE)
        return blank(text) if is_hidden else text
    *body, end = text[head.end() + 1 :].splitlines(keepends=True)
    kept = with_plain_bases(text[: head.end() + 1])
    is_public = head[1] == "struct"
    for member in declarations(body):
        if access := re.match(r" *(public|protected|private):", member):
            is_public = access[1] == "public"
        kept += interface(member) if is_public else blank(member)
    return kept + end


def main(header):
    path = header.as_posix().rpartition("include/ndview/")[2]
    topic = next((name for pattern, name in TOPICS.items() if re.match(pattern, path)), None)
    source = header.read_text("utf-8").replace("adl_barrier::", "")
    source = OPERATORS.sub(with_comment_on_each, source)
    group = f"/** @addtogroup {topic} */ /** @{{ */"
    scopes = []
    for text in declarations(source.splitlines(keepends=True)):
        scope = "::".join(scopes)
        if opened := re.search(r"^(?:inline )?namespace (.*) \{\n\Z", text, re.M):
            scopes.append(opened[1])
            text = blank(text)
        elif text.startswith("}"):
            scopes.pop()
            text = blank(text)
        elif re.search(r"^#define NDVIEW_VERSION", text, re.M):
            text = f"{group} {text}/** @}} */\n"
        elif "detail" in scope:
            is_base = re.search(rf"^class ({BASES})\b.*\{{$", text, re.M)
            text = f"namespace ndv::detail {{ {interface(text)}}} " if is_base else blank(text)
        elif not scope or DIRECTIVE.match(text):
            text = blank(text)
        elif text.strip():
            name = "ndv::operators" if "operators" in scope else "ndv"
            text = f"namespace {name} {{ {group} {interface(text)}/** @}} */ }} "
        sys.stdout.write(text)


main(Path(sys.argv[1]))
