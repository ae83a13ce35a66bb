"""Shows ndview's views and tensors in gdb. Load it with `source ndview_gdb.py`.

It only reads memory, so it works on a core file and on optimised code too.
"""

import math
import struct

import gdb
import gdb.printing

MAX_RANK = 12
MOST_SHOWN = 100  # elements; a larger tensor shows the ends of each axis
EDGE = 3

# For each dtype, its bits and the code that `struct` unpacks it with.
PLAIN = {
    "boolean": (8, "?"), "float32": (32, "f"), "float64": (64, "d"),
    "int8": (8, "b"), "int16": (16, "h"), "int32": (32, "i"), "int64": (64, "q"),
    "uint8": (8, "B"), "uint16": (16, "H"), "uint32": (32, "I"), "uint64": (64, "Q"),
    "complex64": (64, "ff"), "complex128": (128, "dd"),
}
PACKED_INTEGERS = {"int4": 4, "uint4": 4, "int2": 2, "uint2": 2}

# For each narrow float, its exponent bits, mantissa bits and bias, and which codes are not numbers.
NARROW = {
    "float16": (5, 10, 15, "ieee"), "bfloat16": (8, 7, 127, "ieee"),
    "float8_e5m2": (5, 2, 15, "ieee"), "float8_e4m3fn": (4, 3, 7, "all ones"),
    "float8_e4m3fnuz": (4, 3, 8, "negative zero"), "float8_e5m2fnuz": (5, 2, 16, "negative zero"),
    "float4_e2m1": (2, 1, 1, None),
}


def narrow_value(dtype, code):
    exponent_bits, mantissa_bits, bias, specials = NARROW[dtype]
    sign, size = divmod(code, 1 << exponent_bits + mantissa_bits)
    exponent, mantissa = divmod(size, 1 << mantissa_bits)
    is_top = exponent == (1 << exponent_bits) - 1
    if specials == "ieee" and is_top:
        value = math.nan if mantissa else math.inf
    elif specials == "all ones" and is_top and mantissa == (1 << mantissa_bits) - 1:
        value = math.nan
    elif specials == "negative zero" and sign and not size:
        value = math.nan
    else:
        significand = mantissa + (1 << mantissa_bits if exponent else 0)
        value = math.ldexp(significand, max(exponent, 1) - bias - mantissa_bits)
    return -value if sign else value


def narrow_dtype(element_type):
    """The dtype of a `NarrowFloat<formats::Half>` or the like."""
    name = element_type.strip_typedefs().unqualified().name.split("::")[-1].rstrip("> ")
    return {"Half": "float16", "Brain": "bfloat16"}.get(name, "float8_" + name.lower())


def dtype_of(element_type):
    plain = element_type.strip_typedefs().unqualified()
    bits = 8 * plain.sizeof
    if plain.code == gdb.TYPE_CODE_BOOL:
        return "boolean"
    if plain.code == gdb.TYPE_CODE_FLT:
        return f"float{bits}"
    if plain.code != gdb.TYPE_CODE_STRUCT:
        return f"int{bits}" if gdb.Value(-1).cast(plain) < 0 else f"uint{bits}"
    if "NarrowFloat<" in plain.name:
        return narrow_dtype(plain)
    return f"complex{bits}" if "complex<" in plain.name else "string"


def number_text(value):
    return f"{value:.6g}" if isinstance(value, (float, complex)) else str(value).lower()


class Elements:
    """Reads the element at an offset from `address`, or from its bit `first_bit`."""

    def __init__(self, dtype, address, first_bit=0, string_type=None):
        self.dtype, self.address, self.first_bit = dtype, address, first_bit
        self.string_type = string_type
        self.order = "<" if "little" in gdb.execute("show endian", to_string=True) else ">"

    def unpacked(self, offset, bits, code):
        memory = gdb.selected_inferior().read_memory(self.address + offset * bits // 8, bits // 8)
        return struct.unpack(self.order + code, bytes(memory))

    def code(self, offset, bits):
        if bits >= 8:
            return self.unpacked(offset, bits, "B" if bits == 8 else "H")[0]
        byte, bit = divmod(self.first_bit + offset * bits, 8)
        return self.code(byte, 8) >> bit & (1 << bits) - 1

    def number(self, offset):
        if self.dtype in PLAIN:
            parts = self.unpacked(offset, *PLAIN[self.dtype])
            return complex(*parts) if len(parts) == 2 else parts[0]
        if self.dtype in NARROW:
            return narrow_value(self.dtype, self.code(offset, 1 + sum(NARROW[self.dtype][:2])))
        if self.dtype == "float8_e8m0":
            code = self.code(offset, 8)
            return math.nan if code == 255 else math.ldexp(1, code - 127)
        bits = PACKED_INTEGERS[self.dtype]
        sign = 1 << bits - 1 if self.dtype.startswith("int") else 0
        return (self.code(offset, bits) ^ sign) - sign

    def text(self, offset):
        if self.dtype != "string":
            return number_text(self.number(offset))
        pointer = (self.string_type or gdb.lookup_type("std::string")).pointer()
        return str(gdb.Value(self.address).cast(pointer)[offset])


def entries(shape):
    """The entries of an ndv::Shape, or None for one that has not been constructed."""
    rank = int(shape["rank_"])
    return [int(shape["values_"][axis]) for axis in range(rank)] if 0 <= rank <= MAX_RANK else None


def nested_text(elements, shape, strides):
    edge = EDGE if math.prod(shape) > MOST_SHOWN else MOST_SHOWN
    # Even the ends of many axes would be too many.
    while edge > 1 and math.prod(min(extent, 2 * edge) for extent in shape) > 3 * MOST_SHOWN:
        edge -= 1

    def text_from(axis, offset):
        if axis == len(shape):
            return elements.text(offset)
        extent = shape[axis]
        shown = range(extent) if extent <= 2 * edge else [*range(edge), None, *range(extent - edge, extent)]
        items = ("..." if i is None else text_from(axis + 1, offset + i * strides[axis]) for i in shown)
        return "[" + ", ".join(items) + "]"

    return "[]" if 0 in shape else text_from(0, 0)


def view_text(view, elements):
    shape, strides = entries(view["layout_"]["shape"]), entries(view["layout_"]["strides"])
    known = elements.dtype in (*PLAIN, *NARROW, *PACKED_INTEGERS, "float8_e8m0", "string")
    if not known or shape is None or strides is None or len(shape) != len(strides) or min(shape, default=0) < 0:
        return "<not constructed>"
    try:
        return f"{elements.dtype} {shape} = {nested_text(elements, shape, strides)}"
    except (gdb.MemoryError, OverflowError):
        return f"{elements.dtype} {shape} = <cannot read {elements.address:#x}>"


def typed_text(view):
    element_type = view["data_"].type.strip_typedefs().target()
    return view_text(view, Elements(dtype_of(element_type), int(view["data_"]), string_type=element_type))


def untyped_text(view):
    first = view["first_"]
    return view_text(view, Elements(str(first["dtype"]).split("::")[-1], int(first["byte"]), int(first["bit"])))


def shape_text(shape):
    return "<not constructed>" if entries(shape) is None else str(entries(shape))


def narrow_text(number):
    return number_text(narrow_value(narrow_dtype(number.type), int(number["bits_"])))


def printer(text_of):
    class Printer:
        def __init__(self, value):
            is_reference = value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)
            self.value = value.referenced_value() if is_reference else value

        def to_string(self):
            return text_of(self.value)

    return Printer


printers = gdb.printing.RegexpCollectionPrettyPrinter("ndview")
printers.add_printer("Tensor", r"^ndv::Tensor(View)?<.*>$", printer(typed_text))
printers.add_printer("AnyTensor", r"^ndv::Any(View|Tensor)$", printer(untyped_text))
printers.add_printer("Shape", r"^ndv::Shape$", printer(shape_text))
printers.add_printer("NarrowFloat", r"^ndv::detail::adl_barrier::NarrowFloat<.*>$", printer(narrow_text))
gdb.printing.register_pretty_printer(None, printers, replace=True)
