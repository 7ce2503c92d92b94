import base64
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser

import pytest

from bdr_workbench.model.lessons import lessons

SCRIPT = "<script>alert(1)</script>"


class Report(HTMLParser):
    def __init__(self, controller, folder):
        super().__init__()
        self.tags, self.texts = [], []
        controller.export.report(folder / "report.html")
        self.feed((folder / "report.html").read_text("utf-8"))
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts += data.split()


def test_a_report_holds_the_whole_analysis_and_needs_no_other_file(controller, iris_file, tmp_path):
    controller.open.files([iris_file])
    controller.loss.type_cell(2, 1, "1.25")
    controller.validation.set("validation", method="leave-one-out")
    report = Report(controller, tmp_path)
    for words in (
        "label “species”",
        "sepal length numeric 0 4.3 to 7.9, mean 5.843",
        "Gaussian, full covariance",
        "virginica 1 1.25 0",
        "sepal length 5.006",
        "with 4 of 150 wrong (held out, leave-one-out)",
        "versicolor 0 47 3",
        "ROC curve",
    ):
        assert words in report.text
    images = [attributes for tag, attributes in report.tags if tag == "img"]
    assert any(r"\frac" in image["alt"] for image in images)
    for image in images:
        kind, _, content = image["src"].partition(",")
        assert kind == "data:image/svg+xml;base64"
        assert ElementTree.XML(base64.b64decode(content)).tag.endswith("svg")
    assert not {"link", "script", "a"} & {tag for tag, _ in report.tags}
    assert tmp_path.name not in report.text


def test_users_text_is_never_markup(controller, write, tmp_path):
    rows = [f"{n % 7 + n % 2},{[SCRIPT, '{{ 7 * 7 }}'][n % 2]}" for n in range(30)]
    controller.open.files([write("\n".join(["<u>x</u>,<s>c</s>", *rows]), "&lt.csv")], ask=False)
    controller.loss.add_action("<marquee>", 0.2)
    controller.set_notes(f"{SCRIPT} ![i](i.png) [j](javascript:alert(1)) {{{{decision}}}} **bold**")
    report = Report(controller, tmp_path)
    assert all(name in report.text for name in (SCRIPT, "{{ 7 * 7 }}", "<u>x</u>", "&lt.csv"))
    tags = {tag for tag, _ in report.tags}
    assert "strong" in tags and not tags & {"script", "u", "s", "marquee"}
    assert all(a["src"].startswith("data:") for tag, a in report.tags if tag == "img")
    assert all("javascript" not in a["href"] for tag, a in report.tags if tag == "a")


@pytest.mark.parametrize("name", lessons())
def test_every_lesson_has_a_report(controller, tmp_path, name):
    controller.open.lesson(name)
    text = Report(controller, tmp_path).text
    assert lessons()[name].title in text and "The Bayes decision rule" in text


def test_a_wide_table_is_printed_in_parts(controller, tmp_path):
    controller.open.example("wine")
    text = Report(controller, tmp_path).text
    assert text.count("Covariance Σ, continued") == 3 and "too many" not in text


def test_a_long_table_is_printed_whole(controller, write, tmp_path):
    rows = [f"value {n % 54},{'ab'[n // 54 % 2]}" for n in range(540)]
    controller.open.files([write("\n".join(["kind,class", *rows]))], ask=False)
    text = Report(controller, tmp_path).text
    assert "too many" not in text and all(f"kind: value {n}" in text for n in range(54))
