"""Compares ndview with NumPy, SciPy, PyTorch and Pillow on seeded random shapes, strides and values.

Usage: check_against_numpy.py DRIVER [FUNCTION...]

To add a function, offer it in a peers/*_calls.hpp and `check` it in a peers/*_cases.py.
"""
import importlib
import io
import pathlib
import subprocess
import sys
import tempfile
import warnings
import zlib

import numpy as np

PEERS = pathlib.Path(__file__).parent / "peers"
TURNS = 30  # for each function and dtype

sys.dont_write_bytecode = True
sys.path.insert(0, str(PEERS))
cases = importlib.import_module("cases")


def scattered(x, random):
    """A buffer, and the strides and offset of `x` in it: in order, or permuted, spaced, flipped."""
    if x.size == 0 or random.random() < 0.3:
        strides = [int(np.prod(x.shape[axis + 1:])) for axis in range(x.ndim)]
        return x.ravel(), strides, 0
    strides, offset, length = [0] * x.ndim, 0, 1
    for axis in random.permutation(x.ndim):
        step = int(random.choice([1, 1, 1, -1, 2, -2]))
        strides[axis] = step * length
        offset += max(-strides[axis], 0) * (x.shape[axis] - 1)
        length *= abs(step) * x.shape[axis]
    buffer = np.full(length, 99).astype(x.dtype)
    np.ndarray(x.shape, x.dtype, buffer, offset * x.itemsize, [s * x.itemsize for s in strides])[...] = x
    return buffer, strides, offset


def write_call(file, name, arguments, random):
    file.write(f"{name} {len(arguments)}\n".encode())
    for argument in arguments:
        x = np.asarray(argument, np.int64 if isinstance(argument, (list, tuple)) else None)
        buffer, strides, offset = scattered(x, random)
        npy = io.BytesIO()
        np.save(npy, buffer)
        numbers = [x.ndim, *x.shape, x.ndim, *strides, offset, npy.tell()]
        file.write(" ".join(map(str, numbers)).encode() + b"\n" + npy.getvalue())


def read_answer(file):
    """A list of arrays, or the message of an error."""
    line = file.readline().decode().strip()
    return [np.lib.format.read_array(file) for _ in range(int(line))] if line.isdigit() else line


def expected_answer(check, arguments):
    try:
        result = check.reference(*arguments)
    except (ValueError, IndexError) as error:
        return repr(error)
    return [np.asarray(x) for x in (result if isinstance(result, (list, tuple)) else [result])]


def difference(check, actual, expected):
    """What is wrong with the answer, if anything."""
    if isinstance(actual, str) or isinstance(expected, str):
        return None if type(actual) is type(expected) else f"got {actual}, expected {expected}"
    forms = [[(x.dtype, x.shape) for x in answer] for answer in (actual, expected)]
    if forms[0] != forms[1]:
        return f"got {forms[0]}, expected {forms[1]}"
    for got, wanted in zip(actual, expected):
        right = got == wanted
        if got.dtype == np.uint8:
            right = abs(got.astype(int) - wanted) <= check.levels
        if got.dtype.kind in "fc":
            scale = np.maximum(abs(wanted).astype(np.float64), check.floor)
            allowed = check.ulps * float(np.finfo(got.dtype).eps) * scale
            right |= np.isfinite(wanted) & (abs(got - wanted) <= allowed)
            right |= np.isnan(got) & np.isnan(wanted)
        if not right.all():
            return f"got {got[~right][:4]}, expected {wanted[~right][:4]}"
    return None


def main(driver, *only):
    for path in sorted(PEERS.glob("*_cases.py")):
        importlib.import_module(path.stem)
    catalogue = subprocess.run([driver], check=True, capture_output=True, text=True).stdout
    offered = {name: dtypes for name, *dtypes in map(str.split, catalogue.splitlines())}
    unmatched = offered.keys() ^ cases.CHECKS.keys()
    assert only or not unmatched, f"either offered or checked, but not both: {unmatched}"

    calls, failures, answered = [], {}, set()
    with tempfile.TemporaryDirectory() as folder:
        questions, answers = pathlib.Path(folder, "calls"), pathlib.Path(folder, "results")
        with questions.open("wb") as file:
            for name in only or offered:
                random = np.random.default_rng(zlib.crc32(name.encode()))
                for dtype in offered[name] * TURNS:
                    draw = cases.Draw(random, dtype.replace("boolean", "bool"))
                    calls.append((name, cases.CHECKS[name].arguments(draw)))
                    write_call(file, *calls[-1], random)
        subprocess.run([driver, questions, answers], check=True)
        with answers.open("rb") as file:
            for name, arguments in calls:
                check = cases.CHECKS[name]
                expected = expected_answer(check, arguments)
                if not isinstance(expected, str):
                    answered.add(name)
                if wrong := difference(check, read_answer(file), expected):
                    described = [f"{x.dtype}{list(x.shape)}" if np.ndim(x) and hasattr(x, "dtype")
                                 else x for x in arguments]
                    failures.setdefault(name, f"{described}: {wrong}")

    for name in set(only or offered) - answered:
        failures[name] = "the reference refused every call"
    for name, failure in failures.items():
        print(name, failure)
    print(f"{len(calls)} calls of {len(only or offered)} functions; {len(failures)} differ")
    return bool(failures)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # NumPy's, about the NaNs and overflows that are being checked
    sys.exit(main(*sys.argv[1:]))
