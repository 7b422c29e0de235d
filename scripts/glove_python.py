"""Train with glove-python-binary. It needs Python 3.8, where notevec cannot be imported."""

import argparse
import resource
import time
from pathlib import Path

import numpy as np
from glove import Corpus, Glove

parser = argparse.ArgumentParser()
parser.add_argument("corpus", type=Path)
parser.add_argument("output")
for name in ("seed", "vector_size", "min_count", "window", "epochs"):
    parser.add_argument(f"--{name}", type=int)
for name in ("x_max", "weight_exponent", "alpha"):
    parser.add_argument(f"--{name}", type=float)
given = parser.parse_args()

counts, tokens, offsets = (np.load(given.corpus / f"{name}.npy") for name in ("counts", "tokens", "offsets"))
size = int((counts >= given.min_count).sum())
names = np.array([str(word) for word in range(size)], object)
contexts = [names[context[context < size]].tolist() for context in np.split(tokens, offsets[1:-1])]

start = time.process_time()
corpus = Corpus({name: word for word, name in enumerate(names)})
corpus.fit(contexts, window=given.window)
model = Glove(given.vector_size, given.alpha, given.weight_exponent, given.x_max, random_state=given.seed)
try:
    model.fit(corpus.matrix, epochs=given.epochs, no_threads=1)
except Exception as error:  # it raises nothing more specific, and the NaNs it leaves mark the model as failed
    if "Non-finite" not in str(error):
        raise
seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
np.savez(given.output, vectors=model.word_vectors.astype(np.float32), seconds=seconds, peak=peak)
