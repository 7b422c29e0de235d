"""A rough forecast of a study's cost, for a dry run."""

from typing import Any

from notevec.files import read_json
from notevec.notes.files import PARQUET, R_DATA, format_of
from notevec.pipeline.plan import Plan

_BYTES_A_TOKEN = 6.5
_JOB_SECONDS = 1.5
# Nanoseconds a token and epoch, as a fixed part and a part for each word of the window, at 100 dimensions
# on one AVX-512 core, and how many times slower the other engines are.
_COST = {"word2vec": (60, 10), "fasttext": (220, 14), "glove": (0, 9)}
_SLOWER = {"native": 1, "gensim": 12, "fasttext": 15, "glove-python": 12}


def _tokens(plan: Plan, name: str) -> float | None:
    counts, corpus = plan.layout.corpus(name) / "counts.json", plan.study.corpora[name]
    if counts.exists():
        return float(read_json(counts)[-1][2])
    files = plan.inventory.source_files(corpus)
    packed = [path.suffix in (".gz", ".bz2", ".xlsx") or format_of(path) in PARQUET + R_DATA for path in files]
    size = sum(path.stat().st_size * (3 if is_packed else 1) for path, is_packed in zip(files, packed, strict=True))
    return size / _BYTES_A_TOKEN if files else None if corpus.sql else 110.0 * corpus.visits


def _seconds_and_bytes(settings: dict[str, Any], tokens: float) -> tuple[float, float]:
    fixed, each = _COST.get(settings["method"], (50, 0))
    window = settings.get("window", 0) / (3 if settings.get("architecture") == "cbow" else 1)
    work = tokens * settings.get("epochs", 1) * (fixed + each * window) * settings["vector_size"] / 100
    rows = 25 * (tokens / settings["min_count"]) ** 0.5 * (8 if settings["method"] == "fasttext" else 1)  # Heaps' law
    return _JOB_SECONDS + work * 1e-9 * _SLOWER[settings["engine"]], 4 * rows * settings["vector_size"]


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
    costs = [
        _seconds_and_bytes(model.settings.model_dump(), tokens[model.corpus] or 0) for model in plan.models.values()
    ]
    seconds, disk = (len(plan.seeds) * sum(column) for column in zip(*costs, strict=True))
    minutes, megabytes = 1 + seconds / 60, (disk + 15 * sum(filter(None, tokens.values()))) / 1e6
    time = f"{minutes:.0f} min" if minutes < 120 else f"{minutes / 60:,.0f} hours"
    space = f"{max(megabytes, 1):.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
    return f"{size} From nothing, expect roughly {time} of one core's time and {space} of disk."
