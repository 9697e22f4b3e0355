"""The paper's two representations of a compound, as scikit-learn transformers.

X has a row per compound and a column per noun. Values unseen in training encode as zeros.
"""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_is_fitted, validate_data


def lexical_encoder() -> OneHotEncoder:
    """An indicator for each word in each place."""
    return OneHotEncoder(handle_unknown="ignore", dtype=np.float32)


def positions(tree_number: str, level: int) -> list[str]:
    """The first `level` positions, padded with 0: Y11 at level 4 is Y, 11, 0, 0."""
    parts = [tree_number[0], *tree_number[1:].split(".")] if tree_number else ["unknown"]
    return (parts + ["0"] * level)[:level]


class MeshEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """An indicator for each value at each of the first `level` positions of a noun's tree number.

    `tree_numbers` maps a noun to its one sense. Other nouns share the category "unknown".
    """

    def __init__(self, tree_numbers: Mapping[str, str] | None = None, level: int = 6) -> None:
        self.tree_numbers = tree_numbers
        self.level = level

    def fit(self, X: Any, y: Any = None) -> Self:
        self.indicators_ = lexical_encoder().fit(self._positions(X, reset=True))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.indicators_.transform(self._positions(X, reset=False))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        nouns = input_features
        if nouns is None:
            nouns = getattr(
                self, "feature_names_in_", [f"x{n}" for n in range(self.n_features_in_)]
            )
        names = [f"{noun}_level{level + 1}" for noun in nouns for level in range(self.level)]
        return self.indicators_.get_feature_names_out(names)

    def _positions(self, X: Any, reset: bool) -> Any:
        X = validate_data(self, X, dtype=None, reset=reset)
        nouns, places = np.unique(X.astype(str), return_inverse=True)
        numbers = self.tree_numbers or {}
        table = np.array([positions(numbers.get(noun, ""), self.level) for noun in nouns], object)
        return table[places].reshape(len(X), -1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = []
        return tags
