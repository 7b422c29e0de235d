"""Documents through a sentence encoder, each text once: what has been encoded is kept, also across a crash."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notevec.embedding.encoder import Encoder
from notevec.files import file_sha256, short_hash
from notevec.fingerprint import fingerprint
from notevec.progress import Progress

_CHUNK = 500  # texts in a file of the cache


def encode_documents(texts: Sequence[str], files: Sequence[Path], cache: Path) -> NDArray[np.float32]:
    """An empty text is zero. Texts go through one by one, so that a vector never depends on its batch."""
    folder = cache / short_hash([fingerprint("notevec.embedding.encoder"), *map(file_sha256, files)])
    folder.mkdir(parents=True, exist_ok=True)
    keys = [hashlib.sha256(text.encode()).hexdigest()[:32] for text in texts]
    known: dict[str, NDArray[np.float32]] = {}
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as stored:
            known.update(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    new = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
    encoder, progress = Encoder(*files), Progress("Encoding", len(new))
    for start in range(0, len(new), _CHUNK):
        chunk = dict(new[start : start + _CHUNK])
        for key, text in chunk.items():
            known[key] = encoder.encode([text])[0] * np.float32(bool(text))
            progress.advance()
        draft = folder / f"{short_hash(list(chunk))}.part"
        with draft.open("wb") as file:
            np.savez(file, keys=list(chunk), vectors=[known[key] for key in chunk])
        draft.replace(draft.with_suffix(".npz"))
    return np.array([known[key] for key in keys], np.float32)
