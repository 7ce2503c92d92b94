import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.path import Path as Outline

from bdr_workbench.errors import InputError
from bdr_workbench.export.files import write_file
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import LIGHT, to_rgb

PAGE = Canvas(798, 598, LIGHT)
SVG = "{http://www.w3.org/2000/svg}"


def svg_texts(path):
    return ["".join(node.itertext()).strip() for node in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize("figure", ["regions", "posterior", "risk", "profile", "both"])
@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_each_figure_is_saved_in_each_format(controller, tmp_path, figure, suffix, start):
    path = tmp_path / f"figure.{suffix}"
    controller.export.figure(figure, path)
    assert path.read_bytes().startswith(start)
    assert list(tmp_path.iterdir()) == [path]


def test_the_png_gives_each_region_its_share_of_the_plot(controller, tmp_path):
    controller.loss.type_cell(1, 2, "1000")
    controller.export.figure("regions", tmp_path / "figure.png")
    pixels = np.rint(imread(tmp_path / "figure.png")[..., :3] * 255)
    regions = regions_scene(controller.analysis, PAGE).layers[0]
    drawn = np.array([(pixels == to_rgb(colour)).all(axis=2).sum() for colour in regions.colours])
    expected = np.bincount(regions.decisions.ravel()) / regions.decisions.size
    assert drawn / drawn.sum() == pytest.approx(expected, abs=0.02)


def test_vector_regions_hold_the_points_that_the_rule_gives_them(
    controller, iris, reference_posteriors
):
    window = controller.analysis.window
    points = np.random.default_rng(0).uniform(*np.array([window.x, window.y]).T, size=(2000, 2))
    expected = reference_posteriors(iris[0][:, 2:], iris[1], points).argmax(axis=1)
    for outline in regions_scene(controller.analysis, PAGE).layers[0].outlines():
        rings = [ring for area in outline.areas for ring in Outline(*area).to_polygons()]
        inside = sum(Outline(ring).contains_points(points).astype(int) for ring in rings) % 2
        assert np.array_equal(inside == 1, expected == outline.action)


def test_regions_are_vectors_and_names_stay_as_typed(controller, blobs_file, tmp_path):
    names = ["<=50K", "$5-$10", "_other", "<b>x</b>", "=1+1"]
    controller.open.files([blobs_file(names)], ask=False)
    controller.export.figure("regions", tmp_path / "figure.svg")
    assert set(names) <= set(svg_texts(tmp_path / "figure.svg"))
    assert not list(ElementTree.parse(tmp_path / "figure.svg").iter(f"{SVG}image"))


def test_an_export_that_cannot_be_made_names_the_cause(controller, tmp_path):
    with pytest.raises(InputError, match=r"\.svg, \.png or \.gif"):
        controller.export.figure("regions", tmp_path / "figure.bmp")
    with pytest.raises(InputError, match="Cannot write"):
        controller.export.figure("profile", tmp_path / "nowhere" / "figure.svg")


def test_an_input_file_is_never_overwritten(controller, iris_file):
    controller.open.files([iris_file])
    before = iris_file.read_bytes()
    with pytest.raises(InputError, match="being read"):
        controller.loss.save(iris_file)
    assert iris_file.read_bytes() == before


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        write_file(tmp_path / "taken", b"content")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
