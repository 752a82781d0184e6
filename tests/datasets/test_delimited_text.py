"""CSV files as people save them."""

import re

import numpy as np
import pytest
from support.own_file import CLEAN, assert_is_the_table

from ensembench.datasets import DataError
from ensembench.datasets.formats import delimited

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


def test_a_class_may_bear_the_targets_name(read):
    data = read(",x,churn\n0,5,churn\n1,5,stay\n2,6,churn\n3,6,stay\n", "churn")
    assert (list(data.X), len(data.y)) == (["x"], 4)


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
