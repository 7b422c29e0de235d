"""A sentence encoder in ONNX, such as all-MiniLM-L6-v2, as an embedding of terms."""

from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.corpus.tokens import PHRASE_JOINER
from notevec.embedding.vectors import Embedding, unit_rows

MAX_TOKENS = 256  # as the model's makers set it
_BATCH_TOKENS = 1024


class Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._tokenizer, self._cut = Tokenizer.from_file(str(tokenizer)).compile(), Truncation(MAX_TOKENS)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean over each text's tokens. Texts of one length go together, so nothing is padded."""
        tokens = [self._tokenizer.encode(text, padding=None, truncation=self._cut).ids for text in texts]
        order, means = sorted(range(len(texts)), key=lambda at: len(tokens[at])), []
        for _, places in groupby(order, key=lambda at: len(tokens[at])):
            alike = np.array([tokens[at] for at in places], np.int64)
            for ids in np.array_split(alike, -(-alike.size // _BATCH_TOKENS)):
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                means.append(self._session.run(None, inputs)[0].mean(axis=1))
        return unit_rows(np.concatenate(means)[np.argsort(order)])

    def embed(self, first: int, wanted: Collection[str]) -> Embedding:
        """The wanted terms, and the tokenizer's whole words, which give analogies and retrieval their rivals."""
        numbers = self._tokenizer.get_vocab()
        whole = [word for word in sorted(numbers, key=numbers.get) if word.isascii() and word.isalpha()]
        words = list(dict.fromkeys([*whole[:first], *sorted(wanted)]))
        return Embedding(words, self.encode([word.replace(PHRASE_JOINER, " ") for word in words]))
