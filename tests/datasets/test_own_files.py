import gzip
import pickle
import re
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import arff as scipy_arff
from support.data_server import as_arff

from ensembench.datasets import DataError, limits, read_file
from ensembench.datasets.formats import delimited
from ensembench.datasets.options import FILE_OPTIONS
from ensembench.datasets.own.numbers import Readings

CLEAN = """\
age,income,city,churned
34,1200.5,Zürich,yes
51,,New York,no
29,-80.25,,no
34,15300,New York,yes
62,7.125,Zürich,no
45,0,Zürich,no
"""
TABLE = pd.DataFrame(
    {
        "age": [34.0, 51, 29, 34, 62, 45],
        "income": [1200.5, None, -80.25, 15300, 7.125, 0],
        "city": ["Zürich", "New York", None, "New York", "Zürich", "Zürich"],
        "churned": ["yes", "no", "no", "yes", "no", "no"],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(content, target="churned", name="données, 2024.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, target, **options)

    return read


@pytest.fixture
def read_column(read):
    """Read a file whose column x holds these cells."""

    def read_column(cells, sep=",", name="x", **options):
        rows = [[f'"{cell}"', "1", "ab"[n % 2]] for n, cell in enumerate(cells)]
        return read("\n".join(map(sep.join, [[name, "one", "y"], *rows])), "y", **options)

    return read_column


def assert_is_the_table(data):
    assert list(data.X.dtypes.astype(str)) == ["float64", "float64", "category"]
    found = data.X.assign(churned=data.y).astype({"city": object, "churned": object})
    assert found.to_csv() == TABLE.to_csv()
    assert list(data.y.cat.categories) == ["no", "yes"]


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


WRITERS = {
    "csv": lambda path: TABLE.to_csv(path, index=False),
    "tsv": lambda path: TABLE.to_csv(path, index=False, sep="\t"),
    "parquet": TABLE.to_parquet,
    "xlsx": lambda path: TABLE.to_excel(path, index=False, startrow=2, startcol=1),
    "arff": lambda path: path.write_text(as_arff(TABLE), "utf-8"),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_dataset(read, tmp_path, suffix, packed):
    path = tmp_path / f"table.{suffix}"
    WRITERS[suffix](path)
    content = path.read_bytes()
    data = read(gzip.compress(content) if packed else content, name=path.name + ".gz" * packed)
    assert_is_the_table(data)
    assert (data.name, data.digest) == ("table", read(CLEAN).digest)


SAVED_FORMS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("no\n", "no\n\n,,,\n"),
    "title": "Customers, by city\nExported today\n\n" + CLEAN,
    "padded title": "Customers,,,\n" + CLEAN,
    "title that names the target": "Target:,churned\n" + CLEAN,
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "footer": CLEAN + "\nSource: our books\n",
    "total row": CLEAN + "Total,16427.375,,\n",
    "repeated header": CLEAN.replace("62,", "age,income,city,churned\n62,"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "question marks": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "spaces": CLEAN.replace(",", " , ").replace("New York", "New\u00a0 York"),
    "letter case": CLEAN.replace("0,Zürich,no", "0,ZÜRICH,No"),
    "decomposed accent": CLEAN.replace("ü", "u\u0308"),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "thousands": CLEAN.replace("1200.5", '"1,200.5"').replace("15300", '"15,300"'),
    "accounting": CLEAN.replace("-80.25", "($80.25)").replace("15300", "$15 300"),
    "trailing minus": CLEAN.replace("-80.25", "80.25-"),
    "full-width digits": CLEAN.replace("51", "\uff15\uff11"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_table(read, form):
    assert_is_the_table(read(SAVED_FORMS[form], " Churned "))


def test_the_summary_tells_how_the_file_was_read(read):
    text = "Customers\n" + CLEAN.replace(",,", ",?,") + "50,1,Zürich,\n"
    assert read(text, name="t.csv").summary == (
        "t: 6 rows, 3 columns, from file t.csv",
        "target churned: no (4), yes (2); positive: yes",
        "numeric (2): age, income",
        "categorical (1): city (2 levels)",
        "missing values (2): income (1), city (1)",
        "skipped the text above the header, which is line 2",
        "rows with no target, left out: 1 (the first is line 9)",
        "read as missing: '?'",
    )


def test_options_drop_retype_and_choose_the_positive_class(read):
    data = read(CLEAN, drop="CITY", categorical=["age"], positive="No")
    assert list(data.X) == ["age", "income"]
    assert list(data.X["age"].cat.categories) == ["29", "34", "45", "51", "62"]
    assert data.y.cat.codes.tolist() == [0, 1, 1, 0, 1, 1]


def test_every_command_line_option_is_a_keyword(read):
    unset = {flag[2:].replace("-", "_"): [] if many else None for flag, _, many in FILE_OPTIONS}
    assert_is_the_table(read(CLEAN, **unset))


def test_the_digest_follows_values_names_levels_and_the_positive_class(read):
    edits = [("", ""), ("62", "63"), ("age", "years"), ("New York", "Newark")]
    digests = {read(CLEAN.replace(*edit)).digest for edit in edits}
    assert len(digests | {read(CLEAN, positive="no").digest}) == 5


def test_a_class_may_bear_the_targets_name(read):
    data = read(",x,churn\n0,5,churn\n1,5,stay\n2,6,churn\n3,6,stay\n", "churn")
    assert (list(data.X), len(data.y)) == (["x"], 4)


@pytest.mark.parametrize(
    ("cells", "sep", "options", "expected"),
    [
        (["1.234", "2.500"], ",", {}, [1.234, 2.5]),
        (["1,234", "2,5"], ";", {}, [1.234, 2.5]),
        (["1.234", "2.000,5"], ";", {}, [1234, 2000.5]),
        (["1,234", "2,500"], ",", {"decimal": "."}, [1234, 2500]),
        (["1,234", "2,500"], ";", {"decimal": ","}, [1.234, 2.5]),
        (["5%", "2.5 %"], ",", {}, [5, 2.5]),
        (["1e-3", "+.5"], ",", {}, [0.001, 0.5]),
        (["-999.0", "3"], ",", {"missing": -999}, [np.nan, 3]),
        (["tbd", "3"], ",", {"missing": "TBD"}, [np.nan, 3]),
        (["1970-01-03", "1970-01-02T12:00:00Z"], ",", {}, [2, 1.5]),
    ],
)
def test_numbers_as_people_write_them(read_column, cells, sep, options, expected):
    np.testing.assert_array_equal(read_column(cells * 2, sep, **options).X["x"], expected * 2)


def test_floats_are_read_exactly(read_column):
    values = np.random.default_rng(0).normal(size=200) * 10.0 ** np.arange(-100, 100)
    assert read_column(values.tolist()).X["x"].tolist() == values.tolist()


def test_one_columns_decimal_mark_settles_anothers(read):
    data = read("a;b;y\n" + "1.250;2,5;p\n3.000;1;q\n" * 2, "y")
    assert data.X["a"].tolist() == [1250, 3000] * 2


def test_a_separator_taken_for_thousands_is_reported(read_column):
    assert "in 'x', read '1,234' as 1234" in read_column(["1,234", "0.5"] * 2).summary[-1]


def test_a_named_decimal_mark_is_never_overruled(read_column):
    with pytest.raises(DataError, match=r"line 3.*'2\.5', where the decimal mark is ','"):
        read_column(["1,234", "2.5"] * 2, decimal=",")


def test_rows_that_stray_quotes_swallow_are_reported(read):
    data = read(CLEAN.replace("51,,New", '51,,"New').replace("-80.25,,", '-80.25,6",'))
    assert "rows in which quotes join lines: 1 (the first is lines 3 to 4)" in data.summary


def test_the_fast_reader_gives_the_general_ones_table_or_declines():
    random = np.random.default_rng(0)
    plain = ["1", "a", "é", "NA", '"a,b"', '"a""b"', " 2 ", '5"', '"a" b']
    odd = ["", "y", '"', ' "a,b"', '"a\nb"', "\n", "\r", ",", "\nx,y,z\n", "\n,,\n"]
    taken = 0
    for _ in range(300):
        rows = random.choice(plain * 12 + odd, (4, 3))
        end = random.choice(["\n", "\r\n"])
        text = end.join(["x,y,z", *map(",".join, rows)]) + end * int(random.integers(3))
        try:
            fast = delimited._read_tidy(text, "y", ",")
        except DataError:
            with pytest.raises(DataError):
                delimited._read_any(text, "y", ",")
            continue
        if fast is not None:
            general = delimited._read_any(text, "y", ",")
            assert general.notes == ()
            assert fast.cells.map(str.strip).to_csv() == general.cells.map(str.strip).to_csv()
            taken += 1
    assert 50 < taken < 250


def test_a_name_may_run_over_two_lines(read):
    data = read('"has\nleft",x\n' + "yes,1\nno,2\n" * 2, "has left")
    assert data.y.tolist() == ["yes", "no"] * 2


def test_plain_numbers_are_read_as_the_patterns_read_them():
    cells = "1 -0 +7 007 1. .5 .123 0.123 1.234 -12.345 1234.567 1.234e5 1.2e3 1E-3 -Inf nan"
    text = pd.Series(cells.split(), index=range(2, 18), dtype="string[pyarrow]", name="x")
    for mark in ".,":
        fast, general = Readings._of_plain(text), Readings._of_any(text)
        pd.testing.assert_series_equal(fast.by_mark[mark], general.by_mark[mark])


@pytest.mark.parametrize(
    ("cells", "sep", "message"),
    [
        (
            ["1", "2", "twelve", "4"],
            ",",
            "line 4: column 'x' has 'twelve'.*--missing.*--categorical",
        ),
        (["none"] * 6 + ["1", "2"], ",", "'none', among its numbers"),
        (["1,234", "2,500"] * 2, ",", "line 2.*'1,234'.*--decimal"),
        (["1.234", "2.500"] * 2, ";", "line 2.*'1.234'.*--decimal"),
        (["1.5", "2,5", "3.5", "4"], ",", "line 3.*'2,5'.*one way"),
        (["$5", "€5"] * 2, ",", "line 3.*one unit"),
        (["5%", "0.05"] * 2, ",", "line 3.*one unit"),
        (["1", "-inf", "2", "3"], ",", "line 3.*'-inf'.*infinite"),
        (["1", "1e999", "2", "3"], ",", "line 3.*infinite"),
        (["01/02/2024", "03/04/2024"] * 2, ",", "'01/02/2024'.*2024-12-31.*--drop"),
        (["2024-02-30", "2024-02-01"] * 2, ",", "'2024-02-30'"),
        ([f"{n}.5 kg" for n in range(30)], ",", "'0.5 kg'.*--categorical"),
        ([f"note {n % 70}" for n in range(100)], ",", "70 different values.*--drop 'x'"),
        ([f"note {n % 1001}" for n in range(3000)], ",", "limit of 1,000 levels"),
    ],
)
def test_a_doubtful_column_is_refused_with_the_remedy(read_column, cells, sep, message):
    with pytest.raises(DataError, match=message):
        read_column(cells, sep)


def test_options_keep_real_values_from_being_merged_or_lost(read_column):
    cells = ["NA", "EU", "eu", "None"]
    assert read_column(cells).X["x"].nunique() == 2
    assert read_column(cells, not_missing="NA", keep_case="x").X["x"].tolist() == cells


@pytest.mark.parametrize(
    ("name", "cells", "is_identifier"),
    [
        ("x", range(101, 131), True),
        ("x", [f"C{n * 7}" for n in range(30)], True),
        ("customerID", [n * n for n in range(30)], True),
        ("order_no", [9, 4, 70, 12], True),
        ("salary", [n * n for n in range(30)], False),
        ("paid", [n * n for n in range(30)], False),
        ("price_index", [n + 0.5 for n in range(30)], False),
        ("shop_id", [n // 2 for n in range(30)], False),
        ("id", [*range(30), 3, 4], True),
        ("customerid", [n * n for n in range(30)], True),
        ("Unnamed: 0", [*range(20), *range(10)], True),
    ],
)
def test_row_identifiers_are_left_out_and_reported(read_column, name, cells, is_identifier):
    data = read_column(cells, name=name)
    assert (name not in data.X) == is_identifier
    assert any("row identifier" in line for line in data.summary) == is_identifier
    assert name in read_column(cells, name=name, keep=name).X


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "it is empty"),
        (" \n\r\n", {}, "it is empty"),
        ("age,churned\n", {}, "no rows"),
        (CLEAN, {"target": "churn"}, "Did you mean 'churned'.*'age', 'income', 'city'"),
        (CLEAN, {"target": None}, "--target: 'age', 'income'"),
        (CLEAN, {"target": "income"}, "continuous"),
        (CLEAN.replace("yes", "no"), {}, "one class only"),
        (CLEAN.replace("yes", "yse", 1) + "1,1,a,yes\n", {}, r"'yse'.*one row \(line 2\)"),
        ("x,churned\n" + "".join(f"1,c{n // 2}\n" for n in range(300)), {}, "150 classes"),
        ("x,churned\n1,\n2,?\n", {}, "has no values"),
        (CLEAN, {"positive": "maybe"}, "no class 'maybe'"),
        (CLEAN, {"drop": "churned"}, "cannot be dropped"),
        (CLEAN, {"drop": ["age", "income", "city"]}, "no column is left"),
        (CLEAN, {"categorical": "cty"}, "Did you mean 'city'"),
        (CLEAN.replace("income", "age"), {}, "2 columns are named 'age'"),
        (CLEAN.replace("New York", "New York, NY"), {}, "line 3 has 5 cells.*4"),
        (CLEAN.replace("51,,", "51,"), {}, "line 3 has 3 cells"),
        (CLEAN.replace("29,", "cut here\n29,"), {}, "line 4 has 1 cell"),
        (CLEAN.replace("62,", '"62,'), {}, "line 6 opens a quote"),
        (CLEAN.encode("cp1252"), {}, "not UTF-8.*--encoding"),
        (CLEAN.encode("utf-16"), {}, "--encoding utf-16"),
        (CLEAN, {"encoding": "klingon"}, "no text encoding"),
        (CLEAN, {"delimiter": "ab"}, "--delimiter"),
        (CLEAN, {"decimal": "x"}, "--decimal"),
        (CLEAN, {"name": "t.xlsx"}, "not a readable xlsx"),
        (CLEAN, {"name": "t.parquet"}, "not a readable Parquet"),
        (CLEAN, {"name": "t.arff"}, "no @data"),
        (gzip.compress(CLEAN.encode())[:40], {"name": "t.csv.gz"}, "not a whole gzip"),
        (pickle.dumps(TABLE), {"name": "t.pkl"}, "must end in"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_bad_input_gets_one_line(read, content, options, message):
    with pytest.raises(DataError, match=message) as caught:
        read(content, **options)
    assert "\n" not in str(caught.value)


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"absent\.csv: it cannot be read"):
        read_file(tmp_path / "absent.csv", "y")


def test_encoding_and_delimiter_can_be_named(read):
    assert_is_the_table(read(CLEAN.replace(",", "\t").encode("utf-16"), encoding="utf-16"))
    content = CLEAN.replace(",", "~").encode("cp1252")
    assert_is_the_table(read(content, encoding="cp1252", delimiter="~"))


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, suffix, limit):
    WRITERS[suffix](tmp_path / f"t.{suffix}")
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(DataError, match="limit of 3"):
        read_file(tmp_path / f"t.{suffix}", "churned")


def test_a_small_file_cannot_unpack_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(DataError, match="limit of 1,000 bytes"):
        read(gzip.compress(CLEAN.encode() * 50), name="t.csv.gz")


def test_control_characters_do_not_reach_the_summary(read):
    assert "\x1b" not in "".join(read(CLEAN.replace("yes", "\x1b[2Jyes")).summary)


def test_a_workbooks_sheet_is_found_or_asked_for(tmp_path):
    rows = [["x", "y"], [1, "a"], [1, "b"], [2, "a"], [2, "b"]]
    path = save_workbook(tmp_path / "t.xlsx", notes=[["Read me"]], data=rows)
    assert "read the sheet 'data'" in read_file(path, "y").summary
    save_workbook(path, old=rows, new=rows + rows[1:])
    with pytest.raises(DataError, match=r"'old', 'new'.*--sheet"):
        read_file(path, "y")
    assert len(read_file(path, "y", sheet="New").y) == 8


@pytest.mark.parametrize(("text", "value"), [("1,234", 1.234), ("1.234", 1234)])
def test_a_workbooks_numbers_say_nothing_about_its_text(tmp_path, text, value):
    rows = [[1.234, text, date(1970, 1, 11), label] for label in (True, False) * 2]
    path = save_workbook(tmp_path / "t.xlsx", data=[["number", "text", "day", "y"], *rows])
    with pytest.raises(DataError, match="--decimal"):
        read_file(path, "y")
    assert read_file(path, "y", decimal=",").X.iloc[0].tolist() == [1.234, value, 10]


def test_a_typed_comma_among_a_sheets_number_cells_is_not_taken_for_thousands(tmp_path):
    rows = [["x", "y"], [2.5, "a"], ["1,234", "b"], [0.75, "a"], [3, "b"]]
    with pytest.raises(DataError, match=r"row 3.*'1,234'.*--decimal"):
        read_file(save_workbook(tmp_path / "t.xlsx", data=rows), "y")


def test_parquet_keeps_its_types_and_loses_a_stored_index(tmp_path):
    table = pd.DataFrame(
        {
            "code": pd.Categorical([10, 2, 10, 2], categories=[2, 10, 99]),
            "count": pd.array([1, None, 3, 3], dtype="Int64"),
            "flag": [True, False, None, True],
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-03", "1970-01-03"]),
            "y": [0, 1, 0, 1],
        },
        index=[8, 3, 5, 100],
    )
    table.astype({"code": str}).astype({"code": "category"}).to_parquet(tmp_path / "t.parquet")
    data = read_file(tmp_path / "t.parquet", "y")
    assert data.X.to_csv(index=False).split() == [
        "code,count,flag,day",
        "10,1.0,True,1.0",
        "2,,False,",
        "10,3.0,,2.0",
        "2,3.0,True,2.0",
    ]
    assert list(data.X["code"].cat.categories) == ["2", "10"]


def test_parquet_with_damaged_text_is_refused(read):
    content = TABLE.to_parquet(compression=None).replace(b"York", b"Y\xffrk")
    with pytest.raises(DataError, match="not a readable Parquet"):
        read(content, name="t.parquet")


ARFF_HEADER = """% A comment
@relation t
@attribute 'a b' integer
@attribute c {p,q}
@attribute y {0,1}
@DATA
"""


@pytest.mark.parametrize(
    "body",
    [
        "1.5,q,0\n0,p,1\n?,p,0\n0,?,1\n",
        "1.5,q,0\r\n0,p,1\r\n\r\n?,p,0\r\n0,?,1",
        "1.5, 'q', 0\n% note\n0, p, 1\n?, \"p\", 0\n0, ?, 1\n",
        "{0 1.5, 1 q}\n{2 1}\n{0 ?}\n{1 ?, 2 1}\n",
    ],
    ids=["plain", "CRLF", "quoted", "sparse"],
)
def test_arff_dialects_agree(read, body):
    data = read(ARFF_HEADER + body, "y", name="t.arff")
    assert data.X.assign(y=data.y).to_csv(index=False, header=False).split() == [
        "1.5,q,0",
        "0.0,p,1",
        ",p,0",
        "0.0,,1",
    ]


def test_arff_agrees_with_scipy(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=50), "y": random.choice(["u", "v"], 50)})
    (tmp_path / "t.arff").write_text(as_arff(table))
    expected, _ = scipy_arff.loadarff(tmp_path / "t.arff")
    data = read_file(tmp_path / "t.arff", "y")
    assert data.X["x"].tolist() == expected["x"].tolist()
    assert data.y.tolist() == expected["y"].astype(str).tolist()


@pytest.mark.parametrize("body", ["1,r,0\n", "1, 'r%', 0\n", "1,p\n", "x,p,0\n", "{7 1}\n"])
def test_broken_arff_is_refused(read, body):
    with pytest.raises(DataError, match="not valid ARFF"):
        read(ARFF_HEADER + body, "y", name="t.arff")
