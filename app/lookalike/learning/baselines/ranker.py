"""Methods that rank the collection they were fitted on, and yield no metric."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from sklearn.base import BaseEstimator

from lookalike.arrays import Indices, Vectors
from lookalike.learning.base import FeaturesLike, as_features, picture_count
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features
from lookalike.learning.sessions import Session


class Ranker(BaseEstimator, ABC):  # type: ignore[misc]
    uses_feedback: ClassVar[bool] = False

    def fit(self, X: FeaturesLike, sessions: Sequence[Session] = ()) -> Self:
        features = as_features(X)
        self.learn(features, Marks.from_sessions(sessions, picture_count(features)))
        return self

    @abstractmethod
    def learn(self, features: Features, marks: Marks) -> None:
        """The method itself, on checked input."""

    @abstractmethod
    def costs(self, queries: Indices) -> Vectors:
        """For each query row, a number for every picture: the lower, the more alike."""
