"""The native Poincaré trainer against gensim's PoincareModel, on the ICD-10-CM hierarchy. One core each."""

import argparse
import time

import numpy as np
import simple_icd_10_cm
from common import print_table, processor
from threadpoolctl import threadpool_limits

from notevec.config.methods import Poincare
from notevec.corpus.hierarchy import Hierarchy
from notevec.embedding.vectors import Embedding
from notevec.train import poincare


def icd_edges(characters):
    codes = [code for code in simple_icd_10_cm.get_all_codes() if "-" not in code and not code.isdigit()]
    tokens = [f"icd10:{code}" for code in dict.fromkeys(codes) if len(code.replace(".", "")) <= characters]
    return poincare.hierarchy_edges(tokens, Hierarchy.of_icd(tokens))


def mean_rank(vectors, edges, sample=1000):
    """Of a code's ancestors among all that are not its ancestors, as gensim's ReconstructionEvaluation has it."""
    ball, ranks = Embedding([], vectors, geometry="poincare"), []
    for node in np.random.default_rng(0).permutation(np.unique(edges[:, 0]))[:sample]:
        distances, ancestors = ball.distances(vectors[[node]], vectors)[0], edges[edges[:, 0] == node, 1]
        ranks += [1 + (np.delete(distances, ancestors) < distances[ancestor]).sum() for ancestor in ancestors]
    return np.mean(ranks)


def train_gensim(words, edges, settings):
    from gensim.models.poincare import PoincareModel

    model = PoincareModel(edges.tolist(), size=settings.vector_size, burn_in=settings.burn_in, seed=1)
    model.train(settings.epochs, batch_size=100)  # ten times its default batch, which is faster
    return np.array([model.kv[row] for row in range(len(words))], np.float32)


def train_native(words, edges, settings):
    return poincare.fit(words, edges, settings, 1).embedding.vectors


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--characters", type=int, default=7, help="leave out longer codes")
    parser.add_argument("--dimensions", type=int, nargs="+", default=[2, 10])
    parser.add_argument("--epochs", type=int, default=50, help="a fifth as many are added for burn-in")
    given = parser.parse_args()
    words, edges = icd_edges(given.characters)
    train_native(words, edges[:10], Poincare(epochs=1))
    print(f"{processor()}; {len(words):,} nodes and {len(edges):,} edges")
    rows = []
    for size in given.dimensions:
        settings, results = (
            Poincare(edges="hierarchy", vector_size=size, epochs=given.epochs, burn_in=given.epochs // 5),
            [],
        )
        for train in (train_native, train_gensim):
            with threadpool_limits(1):
                start = time.process_time()
                vectors = train(words, edges, settings)
                results.append((time.process_time() - start, mean_rank(vectors, edges)))
        (ours, rank), (theirs, their_rank) = results
        rows.append([size, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}x", f"{rank:.0f}", f"{their_rank:.0f}"])
    print_table(["Dimensions", "Seconds", "gensim's", "Speed", "Mean rank", "gensim's"], rows)
