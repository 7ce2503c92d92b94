"""Draws the README's pictures from the real window: python -m tests.pictures"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer

from tests.benchmarks.driver import Driver

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def picture(driver):
    driver.settle()
    stream = QBuffer()
    driver.window.grab().save(stream, "PNG")
    return Image.open(io.BytesIO(stream.data().data())).convert("RGB")


def frames(driver):
    """A loss rises, a reject option widens, and a mean is dragged."""
    controller = driver.controller
    controller.contrast.pin()
    for cost in (1, 2, 3, 5, 10, 20, 50, 100, 100):
        controller.loss.set_cell(2, 1, cost)
        yield picture(driver)
    controller.loss.set_cell(2, 1, 1)
    controller.contrast.unpin()
    controller.loss.add_action("reject", 0.3)
    for cost in (0.3, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.002):
        controller.loss.paste(0, 3, "\n".join([str(cost)] * 3))
        yield picture(driver)
    grip = controller.grips.mean("versicolor")
    for share in (*np.linspace(0.1, 1, 10), 1):
        grip.move(share * np.array([-1.2, 0.65]))
        yield picture(driver)


def main():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(folder)
        driver.window.resize(1440, 820)
        controller = driver.controller
        controller.loss.set_cell(2, 1, 5)
        controller.loss.add_action("reject", 0.1)
        controller.probe.place((4.6, 1.6))
        picture(driver).save(FOLDER / "window.png", optimize=True)
        controller.open.example("iris")
        shots = [each.resize((1080, 615), Image.Resampling.LANCZOS) for each in frames(driver)]
        sheet = Image.fromarray(np.vstack([shots[0], shots[-1]]))
        palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
        first, *others = (
            each.quantize(palette=palette, dither=Image.Dither.NONE) for each in shots
        )
        first.save(FOLDER / "live.gif", save_all=True, append_images=others, duration=260, loop=0)
        driver.window.close()


if __name__ == "__main__":
    main()
