import io

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image

from bdr_workbench.export.figures import Plate
from bdr_workbench.model.figure_style import FigureStyle

DPI = 150


class Print:
    """A figure exported and then drawn again, by a renderer that is not matplotlib."""

    def __init__(self, analysis, view, form, **style):
        plate = Plate.of(analysis, view)
        page = plate.page(FigureStyle(dpi=DPI).changed(view, **style))
        self.content = page.render(plate.figures, form)
        self.scenes, self.places = page.scenes, page.places
        if form == "pdf":
            image = pypdfium2.PdfDocument(self.content)[0].render(scale=DPI / 72).to_pil()
        elif form == "svg":
            drawn = resvg_py.svg_to_bytes(svg_string=self.content.decode(), dpi=DPI)
            image = Image.open(io.BytesIO(bytes(drawn)))
        else:
            image = Image.open(io.BytesIO(self.content))
        self.image = image.convert("RGB")
        self.pixels = np.asarray(self.image, dtype=float)

    def at(self, points, plot=0, reach=0):
        """The colours at points of a plot; with a reach, point × neighbour × channel."""
        scene, place = self.scenes[plot], self.places[plot]
        low, high = np.array([scene.x.limits, scene.y.limits]).T
        x, y = (place.p0 + (np.asarray(points) - low) / (high - low) * place.size).T
        height, width, _ = self.pixels.shape
        rows, columns = ((1 - y) * height).astype(int), (x * width).astype(int)
        down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        found = self.pixels[rows[:, None] + down, columns[:, None] + across]
        return found if reach else found[:, 0]


@pytest.fixture
def printed():
    return Print
