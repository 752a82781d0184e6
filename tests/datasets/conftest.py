"""Reading a user's file from its content."""

import pytest

from ensembench.datasets import read_file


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
