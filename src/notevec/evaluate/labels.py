"""Short names for models, for people to read."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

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
    "poincare": "Poincaré",
    "cooccurrence": "from co-occurrence",
    "hierarchy": "from the hierarchy",
}
_IN_THE_FAMILY = {"method", "engine", "architecture", "edges", "hs"}
_SHORT = {"vector_size": "{}-d", "epochs": "{} epochs", "start": "from {}"}


def family(settings: Method) -> str:
    """The method with its architecture, and its engine if that is not ours."""
    parts = [settings.method, getattr(settings, "architecture", ""), getattr(settings, "edges", "")]
    name = " ".join(_NAMES.get(part, part) for part in parts if part)
    name += " with hierarchical softmax" * getattr(settings, "hs", 0)
    return name if settings.engine == "native" else f"{name} ({settings.engine})"


def _defaults(settings: Method) -> dict[str, Any]:
    return type(settings).model_validate(settings.model_dump(include=_IN_THE_FAMILY)).model_dump()


def model_labels(models: Mapping[str, Model]) -> dict[str, str]:
    """Each model's family, with the parameters that set it apart in its corpus.

    Those are the ones that vary in its family, and the ones that are neither the default nor shared by all.
    """
    in_family, in_corpus = defaultdict(set), defaultdict(set)
    for model in models.values():
        for key, value in model.settings.model_dump().items():
            in_family[model.corpus, family(model.settings), key].add(value)
            in_corpus[model.corpus, key].add(value)
    labels = {}
    for name, model in models.items():
        title, defaults = family(model.settings), _defaults(model.settings)
        shown = [
            _SHORT.get(key, f"{key} {{}}").format(value or "random" if isinstance(value, str) else f"{value:.10g}")
            for key, value in model.settings.model_dump(exclude=_IN_THE_FAMILY).items()
            if len(in_family[model.corpus, title, key]) > 1
            or (value != defaults[key] and len(in_corpus[model.corpus, key]) > 1)
        ]
        labels[name] = ", ".join([title, *shown])
    return labels


def corpus_title(corpus: str, *, synthetic: bool) -> str:
    return f"{corpus} (synthetic)" if synthetic and "synthetic" not in corpus.lower() else corpus
