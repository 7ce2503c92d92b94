import io
import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from matplotlib.path import Path as Outline
from PIL import Image, ImageFilter, ImageSequence
from PySide6.QtGui import QFont, QImage, QPainter

from bdr_workbench.errors import InputError
from bdr_workbench.export import figures, layers
from bdr_workbench.export.figures import FIGURES, Plate
from bdr_workbench.export.wording import loss_words
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.figure_style import PRESETS, FigureStyle
from bdr_workbench.model.lessons import lessons, open_lesson
from bdr_workbench.model.sweeping import Sweep
from bdr_workbench.model.view import Window
from bdr_workbench.scenes.parts import looks
from bdr_workbench.scenes.regions import regions_scene
from bdr_workbench.scenes.scene import Canvas
from bdr_workbench.scenes.style import DARK, LIGHT, region_colour, to_rgb
from bdr_workbench.scenes.views import VIEWS
from bdr_workbench.theory.loss import LossMatrix
from bdr_workbench.ui.scene_painter import ScenePainter

SVG = "{http://www.w3.org/2000/svg}"
LOSS = np.array([[0, 1, 1], [1, 0, 30], [1, 1, 0]])
AWKWARD = ["<=50K", "$5-$10", "_other", "<b>x</b>", "=1+1"]
each_format = pytest.mark.parametrize("form", ["png", "svg", "pdf"])


@pytest.fixture
def analysis(controller):
    controller.loss.type_cell(1, 2, "30")
    return controller.analysis


@pytest.fixture
def beliefs(iris, reference_posteriors):
    return lambda points: reference_posteriors(iris[0][:, 2:], iris[1], points)


def scattered(analysis, count=1500):
    window = analysis.window.zoomed((np.mean(analysis.window.x), np.mean(analysis.window.y)), 0.97)
    return np.random.default_rng(0).uniform(*np.array([window.x, window.y]).T, size=(count, 2))


def class_colours(analysis, theme=LIGHT, paint=lambda look, theme: look.colour):
    return np.array(
        [to_rgb(paint(each, theme)) for each in looks(analysis, analysis.classes, theme)]
    )


def painted_actions(colours, palette):
    """The action whose colour each one is; −1 under a point or a line."""
    distances = np.abs(colours[:, None] - palette).max(axis=2)
    return np.where(distances.min(axis=1) <= 1, distances.argmin(axis=1), -1)


def svg_texts(content):
    return ["".join(n.itertext()).strip() for n in ElementTree.XML(content).iter(f"{SVG}text")]


@each_format
@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
def test_regions_show_the_decisions_of_least_risk(analysis, beliefs, printed, form, theme):
    points = scattered(analysis)
    colours = printed(analysis, "regions", form, look=theme.name).at(points)
    shown = painted_actions(colours, class_colours(analysis, theme, region_colour))
    assert np.mean(shown >= 0) > 0.9
    assert np.array_equal(shown[shown >= 0], (beliefs(points) @ LOSS).argmin(axis=1)[shown >= 0])


@each_format
def test_the_posterior_map_mixes_colours_by_the_posteriors(analysis, beliefs, printed, form):
    points = scattered(analysis)
    expected = beliefs(points) @ (class_colours(analysis) + 255) / 2
    errors = np.abs(printed(analysis, "posterior", form).at(points) - expected).max(axis=1)
    assert np.mean(errors < 6) > 0.88


@each_format
def test_the_risk_map_darkens_with_the_least_risk(analysis, beliefs, printed, form):
    points = scattered(analysis)
    risks, stops = (beliefs(points) @ LOSS).min(axis=1), np.array(list(map(to_rgb, LIGHT.heat)))
    figure = printed(analysis, "risk", form)
    levels = np.linspace(0, float(figure.scenes[0].scale.high), len(stops))
    errors = np.abs(figure.at(points)[:, 1] - np.interp(risks, levels, stops[:, 1]))
    assert np.median(errors[risks > 0.1]) < 6 and np.median(errors) < 2


@each_format
@pytest.mark.parametrize(("view", "plot"), [("profile", 0), ("both", 1)])
def test_the_strip_shows_the_decisions_on_the_line(analysis, beliefs, printed, form, view, plot):
    (start, end), along = np.array(analysis.section), np.linspace(0.01, 0.99, 99)
    strip = printed(analysis, view, form).at([(each, -0.145) for each in along], plot)
    expected = (beliefs(start + along[:, None] * (end - start)) @ LOSS).argmin(axis=1)
    assert np.sum(painted_actions(strip, class_colours(analysis)) != expected) <= 2


def test_a_right_angle_stays_one(printed):
    figure = printed(Analysis(open_lesson("hyperplane")), "regions", "png", preset="slide")
    (scene,), (place,) = figure.scenes, figure.places
    across, up = np.ptp([scene.x.limits, scene.y.limits], axis=1) / (place.size * figure.image.size)
    assert across == pytest.approx(up, rel=0.005)


def an_analysis_for(view, iris):
    others = (Analysis(open_lesson(name)) for name in lessons())
    return next(each for each in (iris, *others) if not VIEWS[view].objection(each))


def on_screen(scene, size, ratio):
    """The plot as the window paints it."""
    image = QImage(*size, QImage.Format.Format_RGB888)
    image.fill(scene.theme.paper)
    with QPainter(image) as painter:
        font = QFont("DejaVu Sans")
        font.setPixelSize(13)
        painter.setFont(font)
        limits = Window(scene.x.limits, scene.y.limits)
        ScenePainter(painter, limits, size, ratio, scene.theme).draw(scene.layers)
    return Image.frombytes(
        "RGB", size, bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
    )


def difference(one, other):
    """Between two pictures as seen from a step back, and inside any frame."""
    a, b = (
        np.asarray(each.resize((160, 120)).filter(ImageFilter.GaussianBlur(1)), dtype=float)
        for each in (one, other)
    )
    return np.abs(a - b)[4:-4, 4:-4]


@each_format
@pytest.mark.parametrize("view", VIEWS)
def test_every_view_in_every_format_is_the_picture_on_screen(analysis, printed, qapp, view, form):
    figure = printed(an_analysis_for(view, analysis), view, form)
    (scene,), (place,), (width, height) = figure.scenes, figure.places, figure.image.size
    edges = np.multiply([place.x0, 1 - place.y1, place.x1, 1 - place.y0], [width, height] * 2)
    plot = figure.image.crop(edges.round().astype(int).tolist())
    screen = on_screen(scene, plot.size, 9 / 15.6 * 150 / 72)
    assert difference(plot, screen).max() < 25
    blank = Image.new("RGB", plot.size, scene.theme.paper)
    assert difference(plot, screen).mean() < difference(blank, screen).mean() / 4
    if form == "svg":
        assert all(key.text in " ".join(svg_texts(figure.content)) for key in scene.legend)


@pytest.mark.parametrize("view", FIGURES)
def test_a_grey_figure_has_no_colour(analysis, printed, view):
    analysis = an_analysis_for(view, analysis) if view in VIEWS else analysis
    assert np.ptp(printed(analysis, view, "png", look="grey").pixels, axis=2).max() <= 1


def test_grey_regions_differ_by_hatch_and_grey_curves_by_dashes(analysis):
    drawing = ElementTree.XML(Plate.of(analysis, "both").render(FigureStyle(look="grey"), "svg"))
    hatches = {each.find(f"{SVG}path").get("d") for each in drawing.iter(f"{SVG}pattern")}
    assert len(hatches) == 3
    lower = drawing.find(f".//{SVG}g[@id='axes_2']")
    curves = [p.get("style") for p in lower.iter(f"{SVG}path") if "#1a1a1a" in p.get("style", "")]
    assert len(curves) == len(set(curves)) == 3


def test_vector_regions_hold_the_points_that_the_rule_gives_them(controller, beliefs):
    points = scattered(controller.analysis)
    expected = beliefs(points).argmax(axis=1)
    for outline in regions_scene(controller.analysis, Canvas(798, 598, LIGHT)).layers[0].outlines():
        rings = [ring for area in outline.areas for ring in Outline(*area).to_polygons()]
        inside = sum(Outline(ring).contains_points(points).astype(int) for ring in rings) % 2
        assert np.array_equal(inside == 1, expected == outline.action)


@each_format
def test_no_paper_shows_between_regions(analysis, printed, form):
    figure = printed(analysis, "regions", form)
    around = figure.at(scattered(analysis, 20_000), reach=1)
    assert around.min(axis=2).max() < 245


@pytest.mark.filterwarnings("ignore:Glyph")
def test_regions_are_vectors_and_names_stay_text_as_typed(controller, blobs_file):
    controller.open.files([blobs_file([*AWKWARD, "bell\a"])], ask=False)
    plate, style = Plate.of(controller.analysis), FigureStyle().changed("regions", title="$x^2$")
    drawing = plate.render(style, "svg")
    assert {*AWKWARD, "$x^2$"} <= set(svg_texts(drawing))
    assert b"<image" not in drawing
    page = pypdfium2.PdfDocument(plate.render(style, "pdf"))[0]
    assert all(name in page.get_textpage().get_text_range() for name in AWKWARD)
    assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


def test_only_a_very_large_cloud_of_points_is_an_image(analysis, monkeypatch):
    monkeypatch.setattr(layers, "MOST_VECTOR_POINTS", 100)
    assert b"<image" in Plate.of(analysis).render(FigureStyle(), "svg")


def test_the_regions_of_iris_are_a_small_pdf(analysis):
    assert len(Plate.of(analysis).render(FigureStyle(), "pdf")) < 300_000


@pytest.mark.parametrize("preset", PRESETS)
def test_a_figure_has_the_size_that_was_asked_for(analysis, preset):
    style = FigureStyle().changed("", preset=preset)
    size = np.array([style.width, style.height]) / 2.54
    plate = Plate.of(analysis)
    assert pypdfium2.PdfDocument(plate.render(style, "pdf"))[0].get_size() == pytest.approx(
        size * 72
    )
    assert Image.open(io.BytesIO(plate.render(style, "png"))).size == pytest.approx(
        size * style.dpi, abs=1
    )
    assert style.preset == preset


def test_a_higher_resolution_changes_no_proportion(analysis):
    coarse, fine = (
        Image.open(io.BytesIO(Plate.of(analysis).render(FigureStyle(dpi=dpi), "png")))
        for dpi in (150, 600)
    )
    assert difference(coarse, fine).max() < 15


def test_a_long_legend_covers_no_data_and_stays_on_the_page(controller, blobs_file, printed):
    controller.open.files(
        [blobs_file([f"a rather long name {n}" for n in range(26)], 8)], ask=False
    )
    figure = printed(controller.analysis, "regions", "pdf", preset="column", title="Many " * 20)
    page = pypdfium2.PdfDocument(figure.content)[0]
    text, (width, height), plot = page.get_textpage(), page.get_size(), figure.places[0]
    boxes = np.array([text.get_rect(n) for n in range(text.count_rects())]) / [
        width,
        height,
        width,
        height,
    ]
    assert boxes.min() > 0 and boxes.max() < 1
    assert not ((boxes[:, 2:] > plot.p0) & (boxes[:, :2] < plot.p1)).all(axis=1).any()
    assert plot.height * height > 90


def test_the_caption_gives_model_priors_and_loss_unless_it_is_off(controller):
    controller.classes.type_prior("setosa", "0.5")
    controller.classes.set_option("shrinkage", 0.25)
    controller.loss.type_cell(2, 1, "inf")
    plate = Plate.of(controller.analysis)
    on, off = (
        " ".join(svg_texts(plate.render(FigureStyle(caption=c), "svg"))) for c in (True, False)
    )
    for words in (
        "shrinkage 0.25",
        "setosa 0.5, versicolor 0.25, virginica 0.25",
        "∞ for deciding versicolor when virginica is true",
    ):
        assert words in on and words not in off


def test_a_loss_is_put_into_words():
    assert (
        loss_words(LossMatrix.zero_one("ab").with_action("refer", 0.2)) == "0/1, but 0.2 for refer"
    )
    assert loss_words(LossMatrix.of([[1, 2], [3, 4]], "ab")).startswith(
        "[1 2; 3 4], with a row per true"
    )


def test_the_frames_of_a_sweep_follow_the_loss(controller, beliefs, printed, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "FRAMES", 5)
    analysis, sweep = controller.analysis, Sweep("versicolor", "virginica", 1e-2, 1e6)
    controller.export.figure("regions", tmp_path / "a.gif", sweep)
    frames = ImageSequence.all_frames(Image.open(tmp_path / "a.gif"))
    plate, figure = Plate.of(analysis), printed(analysis, "regions", "png")
    plate.frame(page := plate.page(FigureStyle(), swept=True), sweep, 0)
    points, palette = scattered(analysis), class_colours(analysis, LIGHT, region_colour)
    for frame, cost in zip(frames, [1e-2, 1, 1e2, 1e4, 1e6], strict=True):
        figure.pixels, figure.places = np.asarray(frame.convert("RGB"), float), page.places
        # A marker's pale rim can take a region's colour, but is never three pixels wide.
        shown = painted_actions(figure.at(points, reach=1).mean(axis=1), palette)
        expected = (beliefs(points) @ np.where(LOSS > 1, cost, LOSS)).argmin(axis=1)
        assert np.mean(shown >= 0) > 0.9 and np.array_equal(shown[shown >= 0], expected[shown >= 0])


@pytest.mark.parametrize(
    ("name", "style", "cause"),
    [
        ("figure.bmp", {}, r"\.svg, \.png or \.gif"),
        ("nowhere/figure.svg", {}, "Cannot write"),
        ("figure.gif", {}, "shows a sweep"),
        ("figure.png", {"width": 120, "height": 120, "dpi": 1200}, "enormous"),
        ("figure.pdf", {"width": 5, "font_size": 36}, "no room"),
    ],
)
def test_an_export_that_cannot_be_made_names_the_cause(controller, tmp_path, name, style, cause):
    controller.export.set_style("regions", **style)
    with pytest.raises(InputError, match=cause):
        controller.export.figure("regions", tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "change", [{"width": 0}, {"dpi": 10**6}, {"font_size": np.nan}, {"look": "x"}]
)
def test_an_impossible_style_is_refused(change):
    with pytest.raises(InputError):
        replace(FigureStyle(), **change)
