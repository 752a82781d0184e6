"""What the `library=` parameter may be."""

from typing import Any

from sklearn.base import is_classifier
from sklearn.utils._param_validation import HasMethods, StrOptions

from ensembench.algorithms.foreign import ForeignLibrary
from ensembench.algorithms.library import Library
from ensembench.algorithms.mixed import MIXED
from ensembench.algorithms.trees.library import RANDOM_TREES

LIBRARY_CONSTRAINT: list[Any] = [
    None,
    StrOptions({"mixed"}),
    HasMethods("prepare"),
    HasMethods("fit"),
    list,
    tuple,
]


def resolve_library(library: Any) -> Library:
    """None is Weka's RandomTree; a classifier, or a list of them, is cloned for each member."""
    if library is None:
        return RANDOM_TREES
    if isinstance(library, str):
        return MIXED
    if isinstance(library, Library):
        return library
    estimators = tuple(library) if isinstance(library, list | tuple) else (library,)
    if not estimators:
        raise ValueError("library is empty: give it at least one classifier.")
    for estimator in estimators:
        if not hasattr(estimator, "__sklearn_tags__") or not is_classifier(estimator):
            raise ValueError(f"library holds {estimator!r}, which is not a classifier.")
    return ForeignLibrary(estimators)
