"""Odd one out, retrieval and projections, against gensim and plain NumPy."""

import numpy as np
import pytest
import simple_icd_10_cm as icd
from helpers import write_csv
from matplotlib.text import Text
from test_scoring import as_gensim, lowered, random_embedding

from notevec.config.figures import Style
from notevec.datasets.catalogue import CATALOGUE
from notevec.embedding.vectors import unit_rows
from notevec.evaluate import odd_one_out, retrieval
from notevec.evaluate.benchmarks import read_benchmark
from notevec.evaluate.derived import derive
from notevec.evaluate.projection import project
from notevec.figures.canvas import Canvas
from notevec.figures.labels import place_labels


def built_in(name):
    return lowered(derive(name, CATALOGUE[name].kind, CATALOGUE[name].paths[0]))


def test_odd_one_out_matches_gensim():
    items = built_in("clinical-odd-one-out")
    embedding = random_embedding(items, 0.9)
    peer, sets = as_gensim(embedding), [[items.keys[term] for term in row] for row in items.rows]
    expected = [
        peer.doesnt_match(words) == words[-1] if all(word in peer for word in words) else np.nan for words in sets
    ]
    np.testing.assert_array_equal(odd_one_out.measure(embedding, items)["own"], expected)


@pytest.mark.parametrize("candidates", [10**6, 1500])
def test_retrieval_matches_gensim(candidates):
    items = built_in("clinical-retrieval")
    embedding = random_embedding(items, 1)
    pairs = np.array([embedding.index[key] for key in items.keys])[np.array(items.rows)]
    embedding.vectors[pairs[:, 1]] += 0.6 * embedding.vectors[pairs[:, 0]]
    inside, peer = (pairs < candidates).all(axis=1), as_gensim(embedding)
    found = [dict(peer.most_similar(embedding.words[a], restrict_vocab=candidates)) for a, _ in pairs[inside]]
    expected = [embedding.words[b] in near for (_, b), near in zip(pairs[inside], found, strict=True)]
    assert retrieval.outcomes(retrieval.measure(embedding, items)["rivals"], candidates)[inside].tolist() == expected
    assert 0.1 < np.mean(expected) < 0.9


def test_the_icd_sets_follow_the_hierarchy():
    related = built_in("icd10-retrieval")
    pairs = {
        tuple(related.terms[term] for term in row): block
        for row, block in zip(related.rows, related.groups, strict=True)
    }
    assert icd.is_descendant("B05", pairs["measles", "rubella"]) and ("measles", "asthma") not in pairs
    odd = built_in("icd10-odd-one-out")
    for a, b, c, stranger in ([odd.terms[term] for term in row] for row in odd.rows):
        assert (a, b) in pairs and (a, c) in pairs and (a, stranger) not in pairs


def test_users_own_files_are_read_by_their_headers(tmp_path):
    write_csv(
        tmp_path / "o.csv",
        [["Odd", "Term 1", "Term 2", "Term 3"], ["x", "a", "b", ""], ["y", "a", "b", "c"]],
        delimiter=";",
    )
    odd = read_benchmark("odd-one-out", tmp_path / "o.csv")
    assert ["".join(odd.terms[term] for term in row) for row in odd.rows] == ["abx", "abcy"]
    write_csv(tmp_path / "r.csv", [["Related", "Term"], ["b", "a"]])
    assert read_benchmark("retrieval", tmp_path / "r.csv").terms == ["a", "b"]


@pytest.mark.parametrize("method", ["pca", "tsne", "umap", "isomap", "lle", "lda"])
def test_a_projection_keeps_planted_groups_and_owns_up_to_noise(method):
    rng, groups = np.random.default_rng(0), np.arange(90) % 3
    noise = rng.normal(size=(90, 30))
    points, good = project(method, unit_rows(8 * np.eye(30)[groups] + noise), groups)
    centres = np.array([points[groups == group].mean(axis=0) for group in range(3)])
    assert (np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1) == groups).all()
    assert good["distance_correlation"] > 0.55 > project(method, unit_rows(noise), groups)[1]["distance_correlation"]


def test_labels_never_overlap():
    figure, points = Canvas(Style(width="single")).figure(20), np.random.default_rng(0).normal(size=(200, 2))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.scatter(*points.T)
    figure.draw_without_rendering()
    assert place_labels(axes, points, [f"word{n}" for n in range(200)], np.arange(200) < 5, 6) > 20
    figure.set_dpi(600)
    figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text).padded(-3) for text in axes.texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
