"""An arrow's head has a size in pixels, so each renderer shapes it on its own surface."""

import numpy as np

from bdr_workbench.arrays import Floats


def shaft_and_head(points: Floats, width: float, pixel: float) -> tuple[Floats, Floats]:
    """`points` are on the surface, where a logical pixel measures `pixel`."""
    along, length = complex(*(points[-1] - points[-2])), (6 + 2.5 * width) * pixel
    head = np.array([0, -1 + 0.38j, -1 - 0.38j]) * length * along / (abs(along) or 1)
    corners = points[-1] + np.column_stack([head.real, head.imag])
    clear = np.hypot(*(points - points[-1]).T) > length
    clear[: len(points) // 2] = True
    return np.vstack([points[clear], corners[1:].mean(axis=0)]), corners
