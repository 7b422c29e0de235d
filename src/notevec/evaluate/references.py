"""A ready-made model, reduced to what the study needs and stored like a trained one."""

from collections.abc import Sequence
from pathlib import Path

from notevec.config.cleaning import Cleaning
from notevec.config.study import Reference
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.tokens import PHRASE_JOINER
from notevec.embedding.encoder import Encoder
from notevec.embedding.pretrained import read_pretrained
from notevec.embedding.storage import save_model
from notevec.evaluate.items import load_items
from notevec.evaluate.prepare import BenchmarkFiles, prepare_benchmarks
from notevec.evaluate.queries import Pairs, Terms, read_pairs, read_queries
from notevec.files import read_json


def import_reference(
    *, settings: Reference, files: Sequence[Path], benchmarks: BenchmarkFiles, terms: Sequence[Terms], pairs: Pairs,
    folder: Path, items: Path,
) -> None:  # fmt: skip
    # Its corpus's cleaning is not known, so terms are only split into words and put in lower case.
    cleaner = Cleaner(Cleaning(placeholders=False, mask=[], numbers="keep"))
    cleaner.save(folder / "cleaning.json")
    prepare_benchmarks(benchmarks=benchmarks, corpus_folder=folder, output=items)
    queries = [term for given in terms for term in read_queries(given)] + [
        term for pair in read_pairs(pairs) for term in pair
    ]
    cleaned = [
        *(term for benchmark in load_items(items).values() for term in benchmark.cleaned),
        *cleaner.clean(queries),
    ]
    wanted = {PHRASE_JOINER.join(term) for term in cleaned if term}
    if settings.dataset:
        embedding = Encoder(*files).embed(settings.words, wanted)
    else:
        wanted |= {word for term in cleaned for word in term}
        embedding = read_pretrained(files[0], settings.format, settings.words, wanted)
    description = {"status": "ok", "parameters": {"vector_size": embedding.vectors.shape[1]}}
    save_model(folder, embedding, description | {"cleaning": read_json(folder / "cleaning.json")})
