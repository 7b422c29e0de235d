"""Short names for models, for people to read."""

from collections import defaultdict
from collections.abc import Mapping

from notevec.config.grid import Model
from notevec.config.methods import Method

_NAMES = {
    "fasttext": "fastText",
    "glove": "GloVe",
    "skipgram": "skip-gram",
    "cbow": "CBOW",
    "ppmi-svd": "PPMI-SVD",
    "dependency": "dependency skip-gram",
    "random": "random vectors",
}
_SHORT = {"vector_size": "{}-d", "epochs": "{} epochs"}


def family(settings: Method) -> str:
    """The method with its architecture, and its engine if that is not ours."""
    parts = [settings.method, getattr(settings, "architecture", "")]
    name = " ".join(_NAMES.get(part, part) for part in parts if part)
    name += " with hierarchical softmax" * getattr(settings, "hs", 0)
    return name if settings.engine == "native" else f"{name} ({settings.engine})"


def model_labels(models: Mapping[str, Model]) -> dict[str, str]:
    """Each model's family, and the parameters that tell it from the others of that family and corpus."""
    groups: dict[tuple[str, str], dict[str, Method]] = defaultdict(dict)
    for name, model in models.items():
        groups[model.corpus, family(model.settings)][name] = model.settings
    labels = {}
    for (_, title), group in groups.items():
        values = {name: settings.model_dump() for name, settings in group.items()}
        varying = [key for key in next(iter(values.values())) if len({own[key] for own in values.values()}) > 1]
        for name, own in values.items():
            labels[name] = ", ".join([title, *(_SHORT.get(key, f"{key} {{}}").format(own[key]) for key in varying)])
    return labels


def corpus_title(corpus: str, *, synthetic: bool) -> str:
    return f"{corpus} (synthetic)" if synthetic and "synthetic" not in corpus.lower() else corpus
