"""Prints the CPU seconds of one metric-learn ITML fit, at its defaults, on the pairs in an .npz."""

import sys
from time import process_time

import numpy as np
from metric_learn import ITML

with np.load(sys.argv[1]) as data:
    pairs, signs = data["vectors"][data["pairs"]], data["signs"]
start = process_time()
ITML().fit(pairs, signs)
print(process_time() - start)
