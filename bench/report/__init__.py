"""Reports: a pure function from a results folder to pages, tables and figures."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ensembench.report.publish import print_summary, write_report

__all__ = ["print_summary", "write_report"]


def __getattr__(name: str) -> object:
    # On first use, since the papers import this package's model and `publish` imports the papers.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("ensembench.report.publish"), name)
