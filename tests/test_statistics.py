"""The statistics against SciPy and against a known truth. bench/calibration.py runs the simulations at length."""

import numpy as np
import pytest
from calibration import WORLDS, World, analogy_interval_covers, interval_covers, selection
from scipy.stats import pearsonr, spearmanr

from notevec.evaluate.estimates import correlations, pooled_intervals, shares
from notevec.evaluate.items import Items
from notevec.evaluate.ratings import agreement
from notevec.evaluate.resampling import Design
from notevec.evaluate.stability import overlap


@pytest.mark.parametrize("peer", [spearmanr, pearsonr])
def test_a_replicate_is_the_correlation_of_the_resampled_pairs(peer):
    similarities, ratings, design = World(60).draw(np.random.default_rng(0), np.array([0.5]))
    similarities, ratings = similarities.round(1), ratings.round()  # with ties
    values = correlations(similarities, ratings, design, by_rank=peer is spearmanr).values[0, 0]
    for column in (0, 1, 500, -1):
        times = design.weights[:, column].astype(int)
        expected = peer(similarities[0, 0].repeat(times), ratings.repeat(times)).statistic
        assert values[column] == pytest.approx(expected, abs=1e-6)


def test_a_pair_is_resampled_and_split_the_same_way_in_every_set():
    one = Design.of(Items.of("pairs", [["Fever", "cough"], ["a", "b"]]))
    other = Design.of(Items.of("pairs", [["c", "d"], ["cough", "fever"]]))
    assert (one.weights[0] == other.weights[1]).all() and (one.weights[1] != other.weights[0]).any()


@pytest.mark.parametrize("name", WORLDS)
def test_intervals_cover_the_truth(name):
    assert 0.91 <= np.mean([interval_covers(WORLDS[name], run) for run in range(250)]) <= 0.99


def test_analogy_intervals_cover_the_truth():
    assert 0.91 <= np.mean([analogy_interval_covers(None, run) for run in range(250)]) <= 0.99


def test_the_best_stays_a_worse_one_goes_and_the_winner_is_not_flattered():
    stays, dropped, plain, validated = np.mean([selection(World(seed_noise=0.04), run) for run in range(40)], axis=0)
    assert stays >= 0.9 and dropped >= 0.95 and plain > 0.06 and abs(validated) < 0.025


def test_no_right_answer_does_not_mean_certainty():
    design = Design.of(Items.of("retrieval", [[f"q{n}", "x"] for n in range(30)]))
    _, low, high = pooled_intervals(shares(np.zeros((1, 1, 30), np.float32), design))[0]
    assert low == pytest.approx(0) and 0.09 < high < 0.14  # the rule of three gives 0.1


def test_agreement_matches_its_definition():
    units = [[0, 1, 1], [3, 3], [2], [1, 3, 2, 2], [0, 0]]
    rated = [unit for unit in units if len(unit) > 1]
    pooled = sum(rated, [])  # noqa: RUF017
    observed = sum((a - b) ** 2 / (len(unit) - 1) for unit in rated for a in unit for b in unit) / len(pooled)
    expected = sum((a - b) ** 2 for a in pooled for b in pooled) / (len(pooled) * (len(pooled) - 1))
    assert agreement(units) == pytest.approx(1 - observed / expected)


def test_stability_is_the_share_of_neighbours_in_common():
    assert overlap(np.array([[[1, 2, 3, 4], [5, 6, 7, 8]], [[4, 3, 2, 1], [5, 6, 0, 9]]]))[1] == 0.75
