from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bdr_workbench.errors import InputError
from bdr_workbench.model.loss_text import loss_as_csv, parse_loss, read_loss
from bdr_workbench.theory.loss import LossMatrix


@pytest.mark.parametrize(
    "text",
    [
        "0,1.5;inf,0",
        "[0 1.5; Inf 0]",
        "[[0, 1.5], [inf, 0]]",
        "0,1.5\r\ninf,0\r\n\r\n",
        "0;1,5\n∞;0",
        "sep=;\n0;1,5\n∞;0",
        "0\t1.5\ninf\t0",
        "a,b\n0,1.5\ninf,0",
        "a,0,1.5\nb,inf,0",
        ",a,b\na,0,1.5\nb,inf,0",
        "\tb\ta\nb\t0\tinf\na\t1.5\t0",
        '"a" "b"\n"a" 0 1.5\n"b" Inf 0',
        "Costs for lab 3,,\n,,\n,a,b\na,0,1.5\nb,inf,0",
        ",,,\n,true,a,b\n,a,0,1.5\n,b,inf,0",
    ],
)
def test_a_loss_reads_the_same_however_it_is_written(text):
    assert parse_loss(text, ("a", "b")).cells == ((0, 1.5), (inf, 0))


@pytest.mark.parametrize(
    "text", ["0,1\n5,0", ",0,1\n0,0,1\n1,5,0", "0,1\n0,1\n5,0", ",1,0\n1,0,5\n0,1,0"]
)
def test_classes_named_by_numbers_are_not_mistaken_for_losses(text):
    assert parse_loss(text, ("0", "1")).cells == ((0, 1), (5, 0))


def test_rows_without_names_follow_the_named_columns():
    loss = parse_loss("c,a,refer,b\n0,1,9,50\n2,0,8,3\n4,5,7,0", "abc")
    assert loss.cells == ((0, 3, 2, 8), (5, 0, 4, 7), (1, 50, 0, 9))


def test_further_columns_are_extra_actions():
    assert parse_loss("0,1,0.2;1,0,0.2", "ab").actions == ("a", "b", "reject")
    assert parse_loss(",refer,a,b\na,2,0,1\nb,3,1,0", "ab").cells == ((0, 1, 2), (1, 0, 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1;x,0", "Row 2, column 1"),
        ("0,1;1", "Row 2 of the loss has 1 entries"),
        ("0,1,1;1,0,1;1,1,0", "must be 2 × 2"),
        (",a,c\na,0,1\nb,1,0", "no column for “b”"),
        (",a,b\na,0,1\nc,1,0", "no row for “b”"),
        ("", "no numbers"),
    ],
)
def test_a_bad_loss_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_loss(text, ("a", "b"))


@pytest.mark.parametrize(
    "classes",
    [("=1+1", "@x", "'q"), ("-1", "1", "2"), ("a;b", 'c,"d"', "<=50K"), ("NA", "inf", "é")],
)
def test_a_saved_loss_loads_as_it_was(classes, write):
    loss = LossMatrix.of([[0, 1 / 3, 2, 9], [inf, 0, -4, 9], [5, 6, 0, 9]], classes, ["+refer"])
    assert read_loss(write(loss_as_csv(loss)), classes) == loss


def test_a_name_never_becomes_a_formula():
    assert loss_as_csv(LossMatrix.zero_one(["=1+1", "b"])).splitlines()[1] == "'=1+1,0,1"


@settings(derandomize=True, max_examples=400)
@given(st.text(alphabet='01ab,;\t\n "[].-inf\0', max_size=24))
def test_any_text_is_a_loss_of_the_right_shape_or_is_refused(text):
    try:
        loss = parse_loss(text, ("a", "b"))
    except InputError as error:
        assert str(error)
    else:
        assert loss.values.shape == (2, len(loss.actions))
