"""Joining runs of words into one token, from a term list or from the corpus's own statistics."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from notevec.config.cleaning import Phrases
from notevec.corpus.text import Text
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.corpus.words import drop_number, is_mask
from notevec.jit import kernel

_CHUNK = 2**24


def learn_phrases(text: Text, settings: Phrases, function_words: Collection[str]) -> dict[str, str]:
    """Pairs that follow each other within a sentence far more often than chance (Bouma 2009)."""
    counts, size = text.counts(), len(text.words)
    content = [
        len(word) > 1 and word not in function_words and not is_mask(word) and bool(drop_number(word))
        for word in text.words
    ]
    usable = np.array(content, np.bool_) & (counts >= settings.min_count)
    keys, together = np.empty(0, np.int64), np.empty(0, np.int64)
    for start in range(0, len(text.tokens) - 1, _CHUNK):
        tokens = text.tokens[start : start + _CHUNK + 1]
        adjacent = usable[tokens[:-1]] & usable[tokens[1:]] & (tokens[:-1] != tokens[1:])
        adjacent[text.offsets[(text.offsets > start) & (text.offsets < start + len(tokens))] - start - 1] = False
        new, times = np.unique(tokens[:-1][adjacent].astype(np.int64) * size + tokens[1:][adjacent], return_counts=True)
        keys, place = np.unique(np.concatenate([keys, new]), return_inverse=True)
        together = np.bincount(place, np.concatenate([together, times])).astype(np.int64)
    first, second = np.divmod(keys[together >= settings.min_count], size)
    joint = together[together >= settings.min_count] / len(text.tokens)
    chance = counts[first] / len(text.tokens) * counts[second] / len(text.tokens)
    strong = np.log(joint / chance) / -np.log(joint) >= settings.threshold
    pairs = sorted((text.words[a], text.words[b]) for a, b in zip(first[strong], second[strong], strict=True))
    return {" ".join(pair): PHRASE_JOINER.join(pair) for pair in pairs}


def join_phrases(text: Text, phrases: Mapping[str, str]) -> Text:
    """Replace each phrase (its words with spaces between) by its token: leftmost first, then longest."""
    numbers = {word: number for number, word in enumerate(text.words)}
    # A trie whose first nodes are the words themselves.
    edges: dict[int, int] = {}
    results = [-1] * len(text.words)
    for phrase, token in phrases.items():
        path = [numbers.get(word, len(text.words)) for word in phrase.split(" ")]
        if max(path) < len(text.words):
            node = path[0]
            for word in path[1:]:
                node = edges.setdefault(node << 32 | word, len(results))
                results.extend([-1] * (node == len(results)))
            results[node] = numbers.setdefault(token, len(numbers))
    keys, children = np.array(sorted(edges.items()), np.int64).reshape(-1, 2).T.copy()
    starts = np.searchsorted(keys, np.arange(len(results) + 1) << 32)
    offsets = _join(text.tokens, text.offsets, starts, keys & 0xFFFFFFFF, children, np.array(results, np.int64))
    return replace(text, words=list(numbers), tokens=text.tokens[: offsets[-1]], offsets=offsets)


@kernel
def _join(
    tokens: NDArray[np.int32], offsets: NDArray[np.int64], starts: NDArray[np.int64], labels: NDArray[np.int64],
    children: NDArray[np.int64], results: NDArray[np.int64],
) -> NDArray[np.int64]:  # fmt: skip
    joined, size = np.zeros(len(offsets), np.int64), 0
    for sentence in range(len(offsets) - 1):
        position, stop = offsets[sentence], offsets[sentence + 1]
        while position < stop:
            node = token = np.int64(tokens[position])
            position += 1
            for ahead in range(position, stop + 1):
                if results[node] >= 0:
                    token, position = results[node], ahead
                if ahead == stop:
                    break
                edge = starts[node] + np.searchsorted(labels[starts[node] : starts[node + 1]], tokens[ahead])
                if edge == starts[node + 1] or labels[edge] != tokens[ahead]:
                    break
                node = children[edge]
            tokens[size] = token
            size += 1
        joined[sentence + 1] = size
    return joined
