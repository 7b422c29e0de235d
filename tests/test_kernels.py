"""Each kernel against plain NumPy."""

import numpy as np
import pytest
from helpers import corpus_of, topic_corpus
from hypothesis import given
from hypothesis import strategies as st

from notevec.config.methods import GloVe
from notevec.corpus.text import Text
from notevec.embedding.subwords import ngram_buckets
from notevec.kernels import portable
from notevec.kernels.simd import LANES, aligned_rows
from notevec.train import cooccurrence, glove, glove_steps
from notevec.train.cooccurrence import count_cooccurrences
from notevec.train.fasttext import shared_rows
from notevec.train.sweep import STRETCH, Parts, scratch_for, sweep
from notevec.train.windows import draw_outputs, draw_windows, keep_thresholds, noise_table, output_columns

RATE = 0.1


def random_rows(rng, rows, width):
    table = aligned_rows(rows, width)
    table[:, :width] = rng.normal(size=(rows, width)) * width**-0.25
    return table


def plain_block(inputs, outputs, targets, spare):
    """Update `outputs` six rows at a time, and return the moved inputs."""
    for start in range(0, len(targets), 6):
        rows = np.array([row for row in targets[start : start + 6] if row != spare], int)
        labels = (np.arange(len(rows)) == 0) & (start == 0)
        errors = RATE * (labels - 1 / (1 + np.exp(-inputs @ outputs[rows].T)))
        moved = inputs + errors @ outputs[rows]
        np.add.at(outputs, rows, errors.T @ inputs)
        inputs = moved
    return inputs


def plain_sweep(words, spans, targets, table, outputs, parts, reach, cbow):
    held = {}  # the composed vector now, and as it entered
    keys = [(at // STRETCH, word) for at, word in enumerate(words)]
    for centre in range(-reach, len(words) + reach + 1):
        if (leaving := centre - reach - 1) >= 0 and parts and keys[leaving] not in keys[leaving + 1 :]:
            np.add.at(table, parts[words[leaving]], np.subtract(*held[keys[leaving]]))
        if (entering := centre + reach) < len(words) and keys[entering] not in held:
            mean = table[parts[words[entering]]].mean(axis=0) if parts else table[words[entering]]
            held[keys[entering]] = mean, mean.copy()
        if 0 <= centre < len(words) and spans[centre, 0] < spans[centre, 1]:
            around = [at for at in range(spans[centre, 0], spans[centre, 1] + 1) if at != centre]
            rows = [held[keys[at]][0] for at in around]
            sizes = [len(parts[words[at]]) if parts else 1 for at in around]
            before = np.average(rows, axis=0, weights=sizes, keepdims=True) if cbow else np.array(rows)
            change = plain_block(before, outputs, targets[centre], len(outputs) - 1) - before
            for place, row in enumerate(rows):
                row += change[0 if cbow else place]


@given(
    width=st.integers(1, 90), negative=st.integers(1, 14), reach=st.integers(1, 7), cbow=st.booleans(),
    subwords=st.booleans(), seed=st.integers(0, 999),
)  # fmt: skip
def test_a_sweep_matches_numpy(width, negative, reach, cbow, subwords, seed):
    rng, size = np.random.default_rng(seed), 18
    words = rng.permutation(size).astype(np.int32)
    if subwords:  # the words come again, within a stretch, across its end, and once the ring has gone round
        words = np.resize(words, 2 * STRETCH + 30)
    places = np.arange(len(words))[:, None]
    reaches = rng.integers(1, reach + 1, len(words)) * (rng.random(len(words)) < size / len(words))
    spans = np.clip(places + np.outer(reaches, [-1, 1]), 0, len(words) - 1).astype(np.int32)
    targets = np.full((len(words), output_columns(negative)), size, np.int32)
    draw_outputs(words, noise_table(np.ones(size, np.int64), 1), negative, np.uint64(seed), targets)
    table, outputs = random_rows(rng, size + 9, width), random_rows(rng, size + 1, width)
    outputs[size] = 0
    parts = [[word, *rng.integers(size, size + 9, rng.integers(4))] for word in range(size)] if subwords else []
    copies = rng.integers(1, 4, len(table))  # NumPy's table really holds each row so many times
    twins = np.split(np.arange(copies.sum()), np.cumsum(copies)[:-1]) if subwords else np.arange(len(table))[:, None]
    plain = np.repeat(table.astype(float), list(map(len, twins)), axis=0), outputs.astype(float)
    plain_sweep(
        words, spans, targets, *plain, [np.concatenate([twins[row] for row in own]) for own in parts], reach, cbow
    )
    expected = plain[0][[own[-1] for own in twins]], plain[1]

    rows = np.array([row for own in parts for row in own], np.int64)
    offsets, sizes = np.cumsum([0, *map(len, parts)]), np.float32([copies[own].sum() for own in parts])
    given = Parts(table.ctypes.data + rows * table.strides[0], np.float32(copies[rows]), offsets, sizes)
    sweep(words, spans, targets, table, outputs, given, scratch_for(reach, width), reach, cbow, RATE, RATE)
    np.testing.assert_allclose(table, expected[0], atol=3e-4)
    np.testing.assert_allclose(outputs, expected[1], atol=3e-4)


@given(st.lists(st.lists(st.integers(0, 12), min_size=1, max_size=6), min_size=1, max_size=8))
def test_ngrams_share_a_row_only_if_they_stand_in_the_same_words(words):
    owners, pieces = np.array([(at, piece) for at, own in enumerate(words) for piece in own]).T
    row_of, standing = shared_rows(owners, pieces)
    places = [owners[pieces == piece].tolist() for piece in range(len(row_of))]
    assert standing[row_of].tolist() == [places.index(own) for own in places]


@given(width=st.integers(1, 50), seed=st.integers(0, 999), scale=st.sampled_from([1, 30]))
def test_a_glove_sweep_matches_stanfords_update(width, seed, scale):
    rng = np.random.default_rng(seed)
    steps = np.zeros(30 if scale == 1 else 1, glove_steps.STEP)  # at the larger scale, gradients are clipped
    steps["word"], steps["context"] = rng.integers(5, size=len(steps)), rng.integers(5, 10, len(steps))
    steps["target"], steps["weight"] = rng.normal(size=len(steps)), rng.random(len(steps))
    weights = random_rows(rng, 10, width) * scale
    table = aligned_rows(10, 2 * weights.shape[1])
    table[:] = np.stack([weights.reshape(10, -1, LANES), np.ones((10, weights.shape[1] // LANES, LANES))], 2).reshape(
        10, -1
    )
    biases = np.tile(np.float32([0, 1]), (10, 1))
    glove.sweep(steps, np.array([0, len(steps)]), np.array([0]), table, biases, RATE)

    weights, sums, bias, bias_sums = weights.astype(float), np.ones(weights.shape), np.zeros(10), np.ones(10)
    for word, context, target, weight in steps.tolist():
        both = [word, context]
        error = weight * (weights[word] @ weights[context] + bias[both].sum() - target)
        change = RATE * np.clip(error * weights[both[::-1]], -100, 100)
        weights[both] -= change / np.sqrt(sums[both])
        sums[both] += change**2
        bias[both] -= error / np.sqrt(bias_sums[both])
        bias_sums[both] += error**2
    np.testing.assert_allclose(table.reshape(10, -1, 2, LANES)[:, :, 0].reshape(10, -1), weights, atol=4e-3 * scale)
    np.testing.assert_allclose(biases[:, 0], bias, atol=0.01, rtol=0.02)


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=25), min_size=1, max_size=6),
    st.integers(1, 30),
    st.integers(1, 3),
)
def test_cooccurrences_match_a_plain_count(contexts, window, min_count):
    corpus = corpus_of([*contexts, ["z"] * 3])
    words = corpus.vocabulary(min_count)
    expected = np.zeros((len(words), len(words)))
    for context in [*contexts, ["z"] * 3]:
        known = [words.index(word) for word in context if word in words]
        for i, j in np.ndindex(len(known), len(known)):
            expected[known[i], known[j]] += 1 / abs(i - j) if 0 < abs(i - j) <= window else 0
    cells, found = count_cooccurrences(corpus, window=window, min_count=min_count), np.zeros_like(expected)
    found[cells["row"], cells["column"]] = cells["count"]
    np.testing.assert_allclose(found, np.tril(expected), rtol=1e-6)


def test_negatives_follow_the_smoothed_counts_and_are_never_the_target():
    counts, size = np.array([5000, 800, 100, 100, 30, 1]), 40_000
    outputs = np.empty((size, 6), np.int32)
    draw_outputs(np.full(size, 1, np.int32), noise_table(counts, 0.75), 5, np.uint64(3), outputs)
    shares = np.bincount(outputs[:, 1:].ravel(), minlength=7) / (5 * size)
    assert shares[1] == 0
    np.testing.assert_allclose(shares[[0, 6, 2, 3, 4, 5]], counts**0.75 / (counts**0.75).sum(), atol=0.004)


@pytest.mark.parametrize("sample", [0, 1e-2, 1e-4, 50])
def test_subsampling_keeps_words_as_often_as_gensim(sample):
    from gensim.models import Word2Vec

    counts = {"a": 90_000, "b": 7_000, "c": 300, "d": 5}
    peer = Word2Vec(sample=sample)
    peer.build_vocab_from_freq(counts)
    ours = keep_thresholds(np.array([*counts.values(), 2]), 4, sample)
    np.testing.assert_allclose(ours, [*(peer.wv.get_vecattr(word, "sample_int") for word in counts), 0], rtol=1e-5)


def test_windows_stay_in_their_context_and_reach_evenly():
    corpus = corpus_of([["a"] * 3000, ["b"] * 3000, ["c"]])
    words, spans = np.empty(6001, np.int32), np.empty((6001, 2), np.int32)
    keep_all = keep_thresholds(corpus.counts, 3, 0)
    assert draw_windows(corpus.tokens, corpus.offsets, np.arange(3), keep_all, 4, np.uint64(1), words, spans) == 6000
    assert (words[spans[:6000]] == words[:6000, None]).all()
    np.testing.assert_allclose(np.bincount(spans[:2990, 1] - np.arange(2990)) / 2990, [0, *[0.25] * 4], atol=0.03)


@given(st.lists(st.floats(1e-6, 1e12), min_size=1), st.floats(-2, 2))
def test_portable_functions_match_numpy(values, exponent):
    values = np.array(values)
    np.testing.assert_allclose(portable.log(values), np.log(values), atol=1e-9)
    np.testing.assert_allclose(portable.power(values, exponent), values**exponent, rtol=1e-8)


@given(st.lists(st.text("abéß語😀-", min_size=1, max_size=9), min_size=1), st.integers(1, 4), st.integers(0, 3))
def test_ngrams_hash_as_in_gensim(words, min_n, more):
    from gensim.models.fasttext import ft_ngram_hashes

    buckets, offsets = ngram_buckets(words, min_n, min_n + more, 2_000_000)
    for word, own in zip(words, np.split(buckets, offsets[1:-1]), strict=True):
        assert own.tolist() == ft_ngram_hashes(word, min_n, min_n + more, 2_000_000)


def test_counting_in_bands_and_to_a_file_changes_no_cell(tmp_path, monkeypatch):
    corpus, _ = topic_corpus()
    whole = count_cooccurrences(corpus, window=5, min_count=1)
    monkeypatch.setattr(cooccurrence, "BAND_TOKENS", 700)
    corpus.save(tmp_path)
    cooccurrence.write_cooccurrences(
        corpus_folder=tmp_path, window=5, min_count=1, weighting="distance", output=tmp_path / "c.npy"
    )
    assert (np.load(tmp_path / "c.npy") == whole).all()


def test_a_matrix_in_parts_gives_every_step_once(tmp_path, monkeypatch):
    corpus, _ = topic_corpus(topics=20)
    np.save(tmp_path / "c.npy", cells := count_cooccurrences(corpus, window=5, min_count=1))
    monkeypatch.setattr(glove_steps, "PART_CELLS", 2000)
    group = np.arange(len(corpus.words), dtype=np.int32) % 3
    with (tmp_path / "spool").open("w+b") as spool:
        steps = glove_steps.Steps(
            np.load(tmp_path / "c.npy", mmap_mode="r"), GloVe(), group, 3, np.random.default_rng(0), spool
        )
        found = [
            (word, context - len(group))
            for part in range(steps.parts)
            for word, context, *_ in steps.load(part)[0].tolist()
        ]
    assert steps.parts > 2 and sorted(found) == sorted(
        {pair for a, b, _ in cells.tolist() for pair in ((a, b), (b, a))}
    )


def test_counts_and_offsets_hold_beyond_two_to_the_31_tokens():
    """Zeros that are never written take no memory."""
    tokens, offsets, notes = (
        np.zeros(2**31 + 4, np.int32),
        np.array([0, 2**31 + 1, 2**31 + 4]),
        np.arange(2, dtype=np.int32),
    )
    tokens[-3:] = 1, 2, 1
    text = Text(list("abc"), tokens, offsets, notes, notes)
    assert text.counts().tolist() == [2**31 + 1, 2, 1]
    assert (
        text.select(notes == 1, copy=True).tokens.tolist() == [1, 2, 1]
        and text.group_offsets(notes).tolist() == offsets.tolist()
    )
    thresholds, words = keep_thresholds(np.array([2**33, 2, 1]), 3, 1e-4), np.empty(3, np.int32)
    assert thresholds[0] / 2**32 == pytest.approx(0.0101, rel=1e-3)
    kept = draw_windows(tokens, offsets, np.array([1]), thresholds, 5, np.uint64(1), words, np.empty((3, 2), np.int32))
    assert words[:kept].tolist() == [1, 2, 1]
