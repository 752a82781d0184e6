"""One small table, as clean text and as a DataFrame."""

import pandas as pd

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


def assert_is_the_table(data):
    assert list(data.X.dtypes.astype(str)) == ["float64", "float64", "category"]
    found = data.X.assign(churned=data.y).astype({"city": object, "churned": object})
    assert found.to_csv() == TABLE.to_csv()
    assert list(data.y.cat.categories) == ["no", "yes"]
