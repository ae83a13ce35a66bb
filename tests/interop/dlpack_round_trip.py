"""Passes real NumPy and PyTorch arrays through ndview and back.

Usage: dlpack_round_trip.py BRIDGE, the library built from dlpack_bridge.cpp.
"""

import ctypes
import sys
import unittest
import weakref
from ctypes import c_bool, c_char_p, c_void_p, py_object

import numpy as np
import torch

# PyDLL keeps the interpreter lock, which the producers' deleters need.
bridge = ctypes.PyDLL(sys.argv.pop(1))
python = ctypes.pythonapi
for function, result, arguments in [
    (bridge.take, c_char_p, [c_void_p, c_bool]),
    (bridge.give, c_char_p, [c_void_p, c_bool]),
    (bridge.address, c_void_p, []),
    (bridge.describe, c_char_p, []),
    (bridge.read_floats, None, [c_void_p]),
    (python.PyCapsule_New, py_object, [c_void_p, c_char_p, c_void_p]),
    (python.PyCapsule_GetPointer, c_void_p, [py_object, c_char_p]),
    (python.PyCapsule_SetName, ctypes.c_int, [py_object, c_char_p]),
]:
    function.restype, function.argtypes = result, arguments

# By whether the tensor is versioned. A capsule keeps the address of its name.
NAMES = {False: b"dltensor", True: b"dltensor_versioned"}
USED_NAMES = {False: b"used_dltensor", True: b"used_dltensor_versioned"}


def check(error):
    if error:
        raise BufferError(error.decode())


def take(array, versioned=True):
    """Hands an array to ndview, and returns how ndview describes it."""
    capsule = array.__dlpack__(max_version=(1, 0) if versioned else None)
    managed = python.PyCapsule_GetPointer(capsule, NAMES[versioned])
    python.PyCapsule_SetName(capsule, USED_NAMES[versioned])
    check(bridge.take(managed, versioned))
    return bridge.describe().decode()


class Held:
    """The tensor that ndview holds, as a DLPack producer."""

    def __init__(self, versioned=True):
        self.versioned = versioned

    def __dlpack_device__(self):
        return (1, 0)

    def __dlpack__(self, **_):
        managed = c_void_p()
        check(bridge.give(ctypes.byref(managed), self.versioned))
        return python.PyCapsule_New(managed, NAMES[self.versioned], None)


class RoundTrip(unittest.TestCase):
    def tearDown(self):
        bridge.drop()

    def test_numpy_layouts(self):
        x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
        layouts = [x, x.T, x[:, ::-1, 1::2], x[1, 2, 3, ...], x[:, None, 1], x[:, :0]]
        for array in layouts:
            for versioned in (False, True):
                with self.subTest(shape=array.shape, versioned=versioned):
                    self.assertEqual(take(array, versioned), f"float32 {list(array.shape)}")
                    seen = np.zeros(array.shape, np.float32)
                    bridge.read_floats(seen.ctypes.data)
                    np.testing.assert_array_equal(seen, array)
                    back = np.from_dlpack(Held(versioned))
                    np.testing.assert_array_equal(back, array, strict=True)
                    if array.size:
                        self.assertEqual(bridge.address(), array.ctypes.data)
                        self.assertEqual(back.ctypes.data, array.ctypes.data)

    def test_numpy_types(self):
        for code in "?bhiqBHIQefdFD":
            array = np.arange(3).astype(code)
            name = "boolean" if code == "?" else array.dtype.name
            self.assertEqual(take(array), f"{name} [3]")
            np.testing.assert_array_equal(np.from_dlpack(Held()), array, strict=True)

    def test_read_only(self):
        array = np.broadcast_to(np.arange(3, dtype=np.float32), (2, 3))
        self.assertEqual(take(array), "float32 [2, 3] read-only")
        back = np.from_dlpack(Held())
        self.assertFalse(back.flags.writeable)
        self.assertEqual(back.strides, (0, 4))
        with self.assertRaisesRegex(BufferError, "to_dlpack_versioned"):
            Held(versioned=False).__dlpack__()

    def test_array_lives_exactly_as_long_as_its_last_consumer(self):
        for versioned in (False, True):
            array = np.arange(4, dtype=np.float32)
            watch = weakref.ref(array)
            take(array, versioned)
            del array
            tensor = torch.from_dlpack(Held(versioned))
            bridge.drop()
            self.assertIsNotNone(watch())
            self.assertEqual(tensor.tolist(), [0, 1, 2, 3])
            del tensor
            self.assertIsNone(watch())

    def test_failure_releases_the_array_once(self):
        array = np.zeros((1,) * 13, np.float32)
        references = sys.getrefcount(array)
        with self.assertRaisesRegex(BufferError, "rank 13"):
            take(array)
        self.assertEqual(sys.getrefcount(array), references)

    def test_torch_layouts(self):
        x = torch.arange(24.0).reshape(2, 3, 4)
        for tensor in [x, x.permute(2, 0, 1), x[1:, :, ::2], x[1, 2, 3], x[0, 0].expand(2, 4)]:
            for versioned in (False, True):
                with self.subTest(shape=tensor.shape, versioned=versioned):
                    self.assertEqual(take(tensor, versioned), f"float32 {list(tensor.shape)}")
                    seen = torch.zeros(tensor.shape)
                    bridge.read_floats(seen.data_ptr())
                    self.assertTrue(torch.equal(seen, tensor))
                    back = torch.from_dlpack(Held(versioned))
                    self.assertTrue(torch.equal(back, tensor))
                    self.assertEqual(back.data_ptr(), tensor.data_ptr())

    def test_torch_narrow_floats(self):
        names = "bfloat16 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu"
        for name in names.split():
            tensor = torch.ones(3).to(getattr(torch, name))
            self.assertEqual(take(tensor), f"{name.replace('e8m0fnu', 'e8m0')} [3]")
            self.assertEqual(torch.from_dlpack(Held()).dtype, tensor.dtype)
        pairs = torch.zeros(3, dtype=torch.uint8).view(torch.float4_e2m1fn_x2)
        self.assertEqual(take(pairs), "float4_e2m1 [3, 2]")

    def test_both_share_a_tensor_that_ndview_allocated(self):
        bridge.make_counting_matrix()
        bridge.transpose()
        array, tensor = np.from_dlpack(Held()), torch.from_dlpack(Held())
        bridge.drop()
        tensor[2, 1] = 9
        self.assertEqual(array.tolist(), [[0, 3], [1, 4], [2, 9]])


unittest.main()
