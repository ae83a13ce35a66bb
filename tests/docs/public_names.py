"""Finds the names that a header makes public, from its text alone: no library is needed."""

import re

NOT_CODE = re.compile(
    r"//.*|/\*[\s\S]*?\*/"  # comments
    r"""|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\])'"""  # literals
    r"|^ *#(?:.*\\\n)*.*|\[\[.*?\]\]|NDVIEW_(?:BORROWS|OWNS)",  # directives and attributes
    re.M,
)
TOKEN = re.compile(r"NDVIEW_\w+\(.*\)$|\b(?:public|protected|private):|::|\w+|\S", re.M)

# The classes in ndv::detail whose members a user calls on the public types.
BASES = {"Strided", "ViewsOfViews", "NarrowFloat", "SparseBase", "Owning"}


def without(pattern, text):
    """The text without the pattern, removed from the inside out."""
    while (shorter := re.sub(pattern, " ", text)) != text:
        text = shorter
    return text


def declared_name(declaration):
    """The name that a declaration introduces, if a user could spell it as a word."""
    if re.search(r"\b(operator|friend|static_assert|namespace)\b", declaration):
        return None
    # Parentheses and template arguments go, and an @ stays after each name that was called.
    text = re.sub(r"(\w+) \(", r"\1 @ (", declaration)
    text = without(r"<[^<>]*>", without(r"\([^()]*\)", text))
    text = re.sub(r"\b(requires|decltype|noexcept|explicit|alignas) @", "", text)
    if named := re.search(r"\b(?:struct|class|concept|using) (\w+)\b(?! +::)", text):
        return None if text.startswith("using typename") else named[1]
    named = re.search(r"(\w+) +(?:@|=|$)", text + " ")
    return named[1] if named and not text.startswith("using") else None


def block(tokens):
    """Yields (declaration, inner block or None) up to the closing brace, consuming the tokens."""
    words, depth = [], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth > 0:
            words.append(token)
        elif token == "}":
            break
        elif token in ("{", ";"):
            yield " ".join(words), list(block(tokens)) if token == "{" else None
            words = []
        elif re.fullmatch(r"\w+:|NDVIEW_.*\)", token):
            yield token, None
        else:
            words.append(token)
    yield " ".join(words), None


def members(declarations, is_public):
    for declaration, inner in declarations:
        if declaration.endswith(":"):
            is_public = declaration == "public:"
        elif is_public and not declaration.startswith(","):
            yield from names(declaration, inner)


def names(declaration, inner):
    """The public names of one public declaration, its members' included."""
    if not declaration.startswith("NDVIEW_") or " " in declaration.split("(")[0]:
        if name := declared_name(declaration):
            yield name
        head = without(r"<[^<>]*>", declaration)
        if inner and re.search(r"\benum\b", head):
            yield from re.findall(r"(?:^|, )(\w+)", inner[0][0])
        elif inner and (kind := re.search(r"\b(struct|class) ", head)):
            yield from members(inner, kind[1] == "struct")


def in_namespace(declarations, path):
    for declaration, inner in declarations:
        if inner and re.match(r"(inline )?namespace\b", declaration):
            yield from in_namespace(inner, path + re.findall(r"\w+", declaration))
        elif "ndv" in path and "detail" not in path:
            yield from names(declaration, inner)
        elif inner and declared_name(declaration) in BASES:
            yield from members(inner, False)


def public_names(header):
    code = NOT_CODE.sub("", header.read_text("utf-8"))
    return set(in_namespace(block(iter(TOKEN.findall(code))), [])) - BASES
