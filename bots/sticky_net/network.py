"""The trained network, in whole numbers, so that it gives the same answer on every machine."""

from pathlib import Path

import numpy as np
from cards import Array

BITS = 14  # weights and what the layers give are in units of 2**-BITS


class Network:
    def __init__(self, file: Path) -> None:
        with np.load(file) as saved:
            parts = [saved[name].astype(np.int64) for name in saved.files]
        self._lowest, self._highest, *layers = parts
        self._layers = list(zip(layers[::2], layers[1::2]))

    def log_odds(self, features: Array) -> Array:
        """Of the expected score, for each column. A feature is held to the range that training saw."""
        layer = features.T.clip(self._lowest, self._highest) << BITS
        for weights, biases in self._layers:
            sums: Array = (layer @ weights.T >> BITS) + biases
            layer = np.maximum(sums, 0)
        return sums[:, 0]
