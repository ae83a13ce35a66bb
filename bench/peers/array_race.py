"""NumPy's and PyTorch's side of modes/array_race.hpp."""

import types

import numpy as np
import torch

torch.set_num_threads(1)
torch.set_grad_enabled(False)


class ArrayPeers:
    """`calls` has NumPy's call and PyTorch's for each row. `prepare(tensors)` may add inputs."""

    def __init__(self, directory, calls, prepare=lambda tensors: None):
        self.directory, self.calls, self.prepare = directory, calls, prepare

    def load(self):
        inputs = {file.stem: np.load(file) for file in self.directory.glob("*.npy")}
        tensors = {name: torch.from_numpy(array).clone() for name, array in inputs.items()}
        self.prepare(tensors)
        self.inputs = types.SimpleNamespace(**inputs), types.SimpleNamespace(**tensors)

    def versions(self):
        return f"NumPy {np.__version__}, PyTorch {torch.__version__}"

    def run(self, name, peer, repeats):
        call, inputs = self.calls[name][int(peer)], self.inputs[int(peer)]
        for _ in range(int(repeats)):
            call(inputs)

    def check(self, name):
        """Compares NumPy's result with what ndview saved."""
        expected = self.calls[name][0](self.inputs[0])
        if not np.allclose(np.load(self.directory / "result.npy"), expected, 1e-4, 1e-4):
            raise ValueError(f"ndview's {name} differs")
