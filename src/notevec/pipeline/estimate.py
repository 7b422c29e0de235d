"""What a study costs: a rough forecast for a dry run, and each job's memory and time for the scheduler."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from notevec.files import read_json
from notevec.notes.files import PARQUET, R_DATA, format_of
from notevec.pipeline.plan import Plan

_BYTES_A_TOKEN = 6.5
_JOB_SECONDS, _JOB_MB = 0.4, 600
_TIME_MARGIN = 4  # for slower processors, and tables that miss the cache
# Nanoseconds a token and epoch, as a fixed part and a part for each word of the window, at 100 dimensions
# on one AVX-512 core, and how many times slower the other engines are.
_COST = {"word2vec": (60, 10), "fasttext": (220, 14), "glove": (0, 9)}
_SLOWER = {"native": 1, "gensim": 12, "fasttext": 15, "glove-python": 12}
# Copies of the table of vectors that training holds, and bytes a token besides.
_COPIES = {"glove": (8, 6), "ppmi-svd": (6, 120), "dependency": (4, 60)}
# For the other jobs: megabytes of memory and seconds for each megabyte of input.
_BY_INPUT = {
    "write_cooccurrences": (1.5, 0.3),
    "parse_corpus": (3, 30),
    "score_model": (1, 0.2),
    "classify_with_model": (4, 2),
}
_BY_INPUT |= {
    "build_corpus": (4, 0.5),
    "build_events": (12, 2),
    "compare_models": (8, 2),
    "represent_records": (30, 30),
}
_USUAL, _MOST_MB = (3, 1), 4_000  # most jobs map their inputs, or read a few of them


class Needs(NamedTuple):
    megabytes: int
    minutes: int


def _file_bytes(files: list[Path]) -> int:
    """Once unpacked."""
    packed = [path.suffix in (".gz", ".bz2", ".xlsx") or format_of(path) in PARQUET + R_DATA for path in files]
    return sum(path.stat().st_size * (3 if is_packed else 1) for path, is_packed in zip(files, packed, strict=True))


def _tokens(plan: Plan, name: str) -> float | None:
    counts, corpus = plan.layout.corpus(name) / "counts.json", plan.study.corpora[name]
    if counts.exists():
        return float(read_json(counts)[-1][2])
    files = plan.inventory.source_files(corpus)
    return _file_bytes(files) / _BYTES_A_TOKEN if files else None if corpus.sql else 110.0 * corpus.visits


@cache
def _vocabulary(counts: Path, changed: int, min_count: int) -> int:
    import numpy as np

    return int((np.load(counts) >= min_count).sum())


def _seconds_and_bytes(settings: dict[str, Any], tokens: float, counts: Path) -> tuple[float, float]:
    """Of one training, and of its vectors. Until the words are counted, Heaps' law says how many there are."""
    fixed, each = _COST.get(settings["method"], (50, 0))
    window = min(settings.get("window", 0), 200) / (3 if settings.get("architecture") == "cbow" else 1)
    work = tokens * settings.get("epochs", 1) * (fixed + each * window) * max(settings["vector_size"], 50) / 100
    least = settings["min_count"]
    words = _vocabulary(counts, counts.stat().st_mtime_ns, least) if counts.exists() else 25 * (tokens / least) ** 0.5
    buckets = settings.get("bucket", 0) if settings["engine"] != "native" else min(settings.get("bucket", 0), 8 * words)
    return _JOB_SECONDS + work * 1e-9 * _SLOWER[settings["engine"]], 4 * (words + buckets) * settings["vector_size"]


def _training_cost(plan: Plan, model: str, tokens: float) -> tuple[float, float]:
    own = plan.models[model]
    return _seconds_and_bytes(own.settings.model_dump(), tokens, plan.layout.corpus(own.corpus) / "counts.npy")


def _needs(megabytes: float, seconds: float) -> Needs:
    return Needs(int(_JOB_MB + megabytes), int(10 + _TIME_MARGIN * seconds / 60))


def training_needs(plan: Plan, model: str) -> Needs:
    tokens, settings = _tokens(plan, plan.models[model].corpus) or 0, plan.models[model].settings
    seconds, table = _training_cost(plan, model, tokens)
    copies, each = (4, 300) if settings.engine == "glove-python" else _COPIES.get(settings.method, (3, 5))
    chunk = min(1_500e6, 200 * tokens) * (settings.method == "glove")
    return _needs((copies * table + each * tokens + chunk) / 1e6, seconds)


def job_needs(function: str, arguments: dict[str, Any], input_size: Callable[[], float], plan: Plan) -> Needs:
    name = function.partition(":")[2]
    if name == "train_model":
        return training_needs(plan, arguments["folder"].parent.name)
    if name in ("read_notes", "assign_visits"):  # users' files are no inputs of a rule
        files = plan.inventory.source_files(arguments["source"])
        size = (
            _file_bytes(files) / 1e6
            if files
            else 5_000
            if arguments["source"].sql
            else arguments["source"].visits / 1e3
        )
        return _needs(min(4 * size, 1_000), size / 5)
    if name == "import_reference":
        return _needs(1_500, _file_bytes(arguments["files"]) / 2e7)
    input_mb = input_size()
    if name in ("read_records", "classify_with_baseline"):
        return _needs(1_000 + 30 * input_mb, 600 + 60 * input_mb)
    memory, seconds = _BY_INPUT.get(name, _USUAL)
    return _needs(
        memory * input_mb if name in _BY_INPUT else min(memory * input_mb, _MOST_MB), seconds * min(input_mb, 50_000)
    )


def forecast(plan: Plan) -> str:
    if not plan.models:
        return "The study trains no grid."
    size = (
        f"The grid holds {len(plan.models):,} models; with {len(plan.seeds)} seeds that is "
        f"{len(plan.models) * len(plan.seeds):,} trainings."
    )
    tokens = {name: _tokens(plan, name) for name in plan.trained_corpora}
    if None in tokens.values():
        return f"{size} Time and disk can be estimated once the target `corpus` has read the database."
    costs = [_training_cost(plan, name, tokens[model.corpus] or 0) for name, model in plan.models.items()]
    seconds, disk = (len(plan.seeds) * sum(column) for column in zip(*costs, strict=True))
    minutes, megabytes = 1 + seconds / 60, (disk + 15 * sum(filter(None, tokens.values()))) / 1e6
    time = f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:,.0f} hours"
    space = f"{max(megabytes, 1):.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
    return f"{size} From nothing, expect roughly {time} of one core's time and {space} of disk."
