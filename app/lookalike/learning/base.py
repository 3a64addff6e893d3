"""What every learner has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from lookalike.arrays import Indices, Vectors
from lookalike.errors import InvalidInputError
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features, Metric
from lookalike.learning.sessions import Session

type FeaturesLike = ArrayLike | Mapping[str, ArrayLike]


def as_features(X: FeaturesLike) -> dict[str, Vectors]:
    """Check the input. A bare array becomes one feature, named "X"."""
    named = X if isinstance(X, Mapping) else {"X": X}
    features = {name: np.asarray(rows, dtype=np.float32) for name, rows in named.items()}
    for name, rows in features.items():
        if rows.ndim != 2 or not rows.size:
            raise InvalidInputError(f"{name} needs one row per picture, not shape {rows.shape}.")
        if not np.isfinite(rows).all():
            raise InvalidInputError(f"{name} holds values that are not finite numbers.")
    if len({len(rows) for rows in features.values()}) != 1:
        raise InvalidInputError("Give at least one feature, all with the same number of rows.")
    return features


def picture_count(features: Features) -> int:
    return len(next(iter(features.values())))


def select(features: Features, rows: Indices) -> dict[str, Vectors]:
    return {name: vectors[rows] for name, vectors in features.items()}


def probes(features: Features) -> dict[str, Vectors]:
    """A few hundred evenly spaced pictures."""
    size = picture_count(features)
    return select(features, np.arange(0, size, 1 + size // 256))


class Learner(BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator whose supervision is feedback sessions."""

    metric_: Metric

    def fit(self, X: FeaturesLike, sessions: Sequence[Session] = ()) -> Self:
        """Learn `metric_`. X is one array, or several by name with the strongest first."""
        features = as_features(X)
        metric = self.learn(features, Marks.from_sessions(sessions, picture_count(features)))
        if not np.isfinite(metric.transform(probes(features))).all():
            raise InvalidInputError(f"{type(self).__name__} found no finite metric for this data.")
        self.metric_ = metric
        self._widths = {name: rows.shape[1] for name, rows in features.items()}
        self._check_columns(X, reset=True)
        return self

    def transform(self, X: FeaturesLike) -> Vectors:
        """Map pictures, seen or not, to the space where Euclidean distance is the metric."""
        check_is_fitted(self)
        features = as_features(X)
        for name, width in self._widths.items():
            is_needed = name in features or name in self.metric_.features
            if is_needed and (name not in features or features[name].shape[1] != width):
                raise InvalidInputError(f"{name} must be given as in fit, with {width} columns.")
        self._check_columns(X, reset=False)
        return self.metric_.transform(features)

    def fit_transform(self, X: FeaturesLike, sessions: Sequence[Session] = ()) -> Vectors:
        return self.fit(X, sessions).transform(X)

    def _check_columns(self, X: FeaturesLike, *, reset: bool) -> None:
        """A data frame's columns must keep their names and order."""
        if not isinstance(X, Mapping):
            validate_data(self, X, reset=reset, skip_check_array=True)

    @abstractmethod
    def learn(self, features: Features, marks: Marks) -> Metric:
        """The method itself, on checked input."""
