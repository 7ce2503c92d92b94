"""BLAS splits a large product among threads, and then stalls whenever another core is busy."""

import numpy as np

from bdr_workbench.arrays import Floats

ONE_THREAD = 400_000  # multiplications that it leaves to the calling thread


def narrow_product(small: Floats, wide: Floats) -> Floats:
    """small @ wide, in blocks of columns that each stay on this thread."""
    result = np.empty((len(small), wide.shape[1]), dtype=np.result_type(small, wide))
    step = max(ONE_THREAD // small.size, 64)
    for start in range(0, wide.shape[1], step):
        np.matmul(small, wide[:, start : start + step], out=result[:, start : start + step])
    return result
