"""SciPy's and PyTorch's side of the sparse benchmark."""

import numpy as np
import scipy
import scipy.sparse as sp
import torch

from serving import serve

torch.set_num_threads(1)
torch.set_grad_enabled(False)


class Peers:
    def __init__(self, directory):
        self.directory = directory
        self.matrix = self.call = None

    def versions(self):
        return f"SciPy {scipy.__version__}, PyTorch {torch.__version__}"

    def make(self, layout, size, per_row):
        """Makes a square float32 matrix with int32 indices, and saves its arrays."""
        rng = np.random.default_rng(1)
        size, side = int(size), 16 if layout == "bsr" else 1
        rows = size // side
        # Places are uniformly random, so rows differ in length, and `per_row` is the mean.
        places = np.sort(rng.integers(0, rows * rows, rows * (int(per_row) // side)))
        places = places[np.diff(places, prepend=-1) > 0]
        columns = (places % rows).astype(np.int32)
        offsets = np.searchsorted(places, np.arange(rows + 1) * rows).astype(np.int32)
        values = rng.standard_normal((columns.size, side, side), dtype=np.float32)
        if layout == "bsr":
            matrix = sp.bsr_array((values, columns, offsets), (size, size))
        else:
            matrix = sp.csr_array((values.ravel(), columns, offsets), (size, size))
        if layout in ("coo", "shuffled_coo"):
            matrix = matrix.tocoo()
            if layout == "shuffled_coo":
                order = rng.permutation(matrix.nnz)
                coords = (matrix.row[order], matrix.col[order])
                matrix = sp.coo_array((matrix.data[order], coords), matrix.shape)
            else:
                matrix.has_canonical_format = True
            self.save(indices=np.stack(matrix.coords), values=matrix.data)
        else:
            self.save(offsets=matrix.indptr, indices=matrix.indices, values=matrix.data)
        self.matrix = matrix

    def save(self, **arrays):
        for name, array in arrays.items():
            np.save(self.directory / name, array)

    def prepare(self, operation, axis):
        matrix, axis = self.matrix, int(axis)
        # Terms of both signs cancel, which leaves their rounding errors.
        self.slack = 1e-4 if operation == "sum" or "times" in operation else 0
        if operation == "softmax_stored":
            # PyTorch has it for COO alone. Converting and coalescing are not timed.
            coo = matrix.tocoo()
            indices = np.stack(coo.coords)
            tensor = torch.sparse_coo_tensor(indices, coo.data, coo.shape).coalesce()
            self.call = lambda: torch.sparse.softmax(tensor, axis).values()
        elif operation.startswith("times_dense"):
            dense = np.load(self.directory / "dense.npy")
            self.call = lambda: matrix @ dense
        elif operation.startswith("dense_times"):
            dense = np.load(self.directory / "dense.npy").T.copy()
            self.call = lambda: dense @ matrix
        else:
            self.call = {
                "sum": lambda: matrix.sum(axis),
                "argmax": lambda: matrix.argmax(axis),
                "to_dense": matrix.toarray,
                "to_csr": lambda: matrix.tocsr().data,
            }[operation]

    def run(self):
        self.call()

    def check(self):
        """Compares with what ndview saved."""
        if not np.allclose(np.load(self.directory / "result.npy"), self.call(), 1e-5, self.slack):
            raise ValueError("ndview's result differs")


serve(Peers)
