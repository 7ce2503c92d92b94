"""A large file is parsed in blocks by pandas, and must give just what a small one does."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from bdr_workbench.datasets import Column, build_dataset, import_files, load_dataset, many_texts
from bdr_workbench.datasets.packed import PackedTexts, sorted_codes
from bdr_workbench.datasets.readers import blocks, delimited
from bdr_workbench.errors import Cancelled, InputError

LINES = [f"{n % 97 + 0.5},{n % 13},{'ab'[n % 2] * 3}" for n in range(600)]
INTRUDERS = [
    *("", ",,", "   ", "# a remark", "# one,two,three", "1.5,2", "1.5,2,aaa,4", "1.5,2,aaa,"),
    *("1.5,2,", "1.5,,aaa", "NA,?,bbb", "n/A,2,NA", "oops,2,aaa", "1.5,TRUE,aaa", "1.5,2,AAA"),
    *('1.5,2,"a,b"', '1.5,2,"a\n\nb"', '1.5,2,"open', '"1,000.5",2,aaa', '1.5,2,5" disk'),
    *("1.5 , 2 , aaa", "1.5,2,é", "inf,2,aaa", "0.1234567890123456789,1e-320,bbb", "Total,9,"),
]


def outcome(path):
    try:
        imported = import_files(path)
    except InputError as error:
        return str(error)
    table = imported.table
    cells = [[column.text(row) for row in range(len(table))] for column in table.columns]
    return cells, imported.roles, imported.doubts


@settings(
    max_examples=120,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(st.tuples(st.integers(250, 600), st.sampled_from(INTRUDERS)), max_size=2),
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.booleans(),
)
def test_blocks_give_what_a_small_file_gives(write, intruders, separator, end, encoding, header):
    lines = ["x,n,class"] * header + LINES
    for position, line in intruders:
        lines.insert(position, line)
    path = write("\n".join(lines).replace(",", separator).replace("\n", end).encode(encoding))
    expected = outcome(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "HEAD_BYTES", 0)
        patch.setattr(blocks, "BLOCK_BYTES", 1500)
        patch.setattr(blocks, "BLOCK_BYTES_PER_COLUMN", 0)
        assert outcome(path) == expected


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    values = np.random.default_rng(1).normal(size=(100_000, 2)) * [1, 1e-12]
    rows = (f"{a!r};{b!r};{'ab'[n % 2]}" for n, (a, b) in enumerate(values.tolist()))
    path = tmp_path_factory.mktemp("large") / "large.csv"
    path.write_text("A title\nx;z;class\n" + "\n".join(rows).replace(".", ","))
    return path, values


def test_every_digit_of_a_large_file_survives(large):
    path, values = large
    assert_array_equal(load_dataset(path).X, values)


def test_a_large_file_reports_rising_progress(large):
    fractions = []
    import_files(large[0], progress=lambda fraction, _: fractions.append(fraction))
    assert fractions == sorted(fractions)
    assert len(set(fractions)) > 3
    assert fractions[-1] == 1


def test_a_load_can_be_cancelled_part_way(large):
    def cancel(fraction, _):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_files(large[0], progress=cancel)


def test_text_ids_in_a_large_file_stay_with_their_rows(write):
    rows = "".join(f"s{n},{n}.5,{'ab'[n % 2]}\n" for n in range(80_000))
    imported = import_files(write("who,x,class\n" + rows + ",0.5,a\n007,1.5,b\n"))
    assert imported.roles.features == ("x",)
    ids = imported.table.column("who")
    assert [ids.text(row) for row in (9, 79_999, 80_000, 80_001)] == ["s9", "s79999", "", "007"]


@pytest.mark.parametrize("names", [("FALSE", "TRUE"), ("007", "1.50", "other")])
def test_text_that_looks_like_numbers_or_booleans_keeps_its_spelling(write, names):
    rows = "".join(f"0.125,{name}\n" * 80_000 for name in names)
    assert load_dataset(write("x,class\n" + rows)).class_names == names


def test_an_accent_far_down_a_windows_file_is_read(write):
    path = write(("x,class\n" + "1.25,plain\n" * 150_000 + "2.5,café\n").encode("cp1252"))
    assert load_dataset(path).class_names == ("café", "plain")


VARIED = {
    "IDs": lambda n: f"é{n * 7919 % 997}",
    "IDs that grow long": lambda n: f"s{n}" + "x" * (n // 590 * 40 + n // 598 * 200),
    "IDs with gaps": lambda n: f" s{n} " if n % 50 else ["", "NA", "?"][n % 3],
    "time stamps": lambda n: f"2024-01-31 10:{n // 60:02}:{n % 60:02}" if n != 500 else "-",
    "stray words": lambda n: {450: "1.2.3", 460: "n/a", 470: "oops"}.get(n, f"{n / 7:.3f}"),
    "prices": lambda n: f"${n}.50",
}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("width", [1, 60])
@pytest.mark.parametrize("kind", VARIED)
def test_packed_texts_give_what_a_small_file_gives(write, monkeypatch, kind, width, encoding):
    lines = (f"{VARIED[kind](n)},{'0.5,' * width}{'ab'[n % 2]}\n" for n in range(600))
    path = write((f"first,{'x,' * width}class\n" + "".join(lines)).encode(encoding))
    expected = outcome(path)
    monkeypatch.setattr(delimited, "HEAD_BYTES", 0)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(blocks, "BLOCK_BYTES_PER_COLUMN", 500)
    monkeypatch.setattr(many_texts, "MAX_CATEGORIES", 100)
    assert outcome(path) == expected


@given(st.lists(st.text("01aé-", max_size=14), min_size=1))
def test_packed_texts_sort_as_strings_do(texts):
    codes, distinct = sorted_codes(np.array([text.encode() for text in texts]))
    levels = Column("id", codes.astype(float), PackedTexts(distinct)).levels
    assert levels == tuple(sorted(set(texts)))
    assert type(levels) is tuple
    assert [levels[code] for code in codes] == texts


@pytest.mark.parametrize("features", [["a", "b", "c"], ["a", "b"], ["c", "a"], ["a", "c"]])
def test_the_features_are_held_once_and_keep_their_values(tmp_path, features):
    points = np.random.default_rng(0).normal(size=(40, 3))
    lines = (f"{a!r},{'xy'[n % 2]},{b!r},{c!r}" for n, (a, b, c) in enumerate(points.tolist()))
    (path := tmp_path / "rows.csv").write_text("\n".join(["a,class,b,c", *lines]))
    imported = import_files(path)
    roles = imported.roles.with_features(imported.table, features)
    values = build_dataset(imported.table, roles).training.values
    assert values == pytest.approx(points[:, list(map("abc".index, roles.features))], rel=1e-12)
    is_run = "".join(roles.features) in "abc"
    assert np.shares_memory(values, imported.table.column("a").values) == is_run
