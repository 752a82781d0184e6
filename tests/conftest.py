import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test reaches the network, the user's cache or the user's data folder."""
    os.environ["ENSEMBENCH_OFFLINE"] = "1"
    os.environ["ENSEMBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("ENSEMBENCH_DATA", None)
