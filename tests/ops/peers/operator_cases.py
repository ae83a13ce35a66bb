"""ndv::operators."""
import numpy as np

from cases import check, two


def divisions(draw):
    a, b = two(draw)
    return [a, np.where(b == 0, 3, b)]


for symbol, function in zip("+-*/&|^", [np.add, np.subtract, np.multiply, np.divide, np.bitwise_and,
                                        np.bitwise_or, np.bitwise_xor]):
    check("operator" + symbol, two, lambda a, b, f=function: [f(a, b)] * 4)
check("operator%", divisions, lambda a, b: [np.fmod(a, b)] * 4)
for symbol, function in zip("== != < <= > >=".split(), [np.equal, np.not_equal, np.less, np.less_equal,
                                                        np.greater, np.greater_equal]):
    check("operator" + symbol, two, function)

check("negation", lambda d: [d.array(special=True)], lambda x: (-x, -x, np.logical_not(x)))
check("inversion", lambda d: [d.array(special=True)], lambda x: (~x, ~x))
check("promotion", lambda d: [d.array(special=True)], lambda x: (
    x.astype(np.float32) / np.float32(255), 0.25 - x.astype(np.float64), x > 0.5,
    (x.astype(np.float32) / 2).astype(np.float16)))
