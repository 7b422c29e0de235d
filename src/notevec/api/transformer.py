"""Raw texts to vectors, in a scikit-learn pipeline."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from notevec.api.model import Model
from notevec.api.study import load
from notevec.embedding.vectors import unit_rows


class NoteVectoriser(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`Model.embed` as a transformer. `model` is a model, or what `notevec.load` takes. Nothing is learned."""

    def __init__(self, model: Model | str | Path, *, normalise: bool = True) -> None:
        self.model, self.normalise = model, normalise

    def fit(self, texts: Any = None, labels: Any = None) -> Self:
        self.model_ = self.model if isinstance(self.model, Model) else load(self.model)
        return self

    def transform(self, texts: Iterable[str]) -> NDArray[np.float32]:
        check_is_fitted(self)
        column = np.asarray(texts if hasattr(texts, "shape") else list(texts), object)
        if isinstance(texts, str) or column.size != len(column):
            raise ValueError("expected one column of texts")
        vectors = self.model_.embed(column.ravel())
        return unit_rows(vectors) if self.normalise else vectors

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array([f"notevec{at}" for at in range(self.model_.vectors.shape[1])], object)
