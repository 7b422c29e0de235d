"""Each method's parameters. The defaults were chosen by bench/defaults.py."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from notevec.config.base import Settings

_FIXED_IN_FASTTEXT = {"ns_exponent": 0.5, "min_alpha": 0.0}
Weighting = Literal["distance", "equal"]  # of two words in one window


class Method(Settings):
    SUITS: ClassVar[tuple[str, ...]] = ("text", "codes", "mixed")  # kinds of corpus

    method: str
    engine: str = "native"
    vector_size: int = Field(100, ge=1, le=10_000)
    min_count: int = Field(3, ge=1)

    @property
    def repeatable(self) -> bool:
        """Threads race, and the fasttext package leaves part of its table uninitialised when it runs on one."""
        return self.engine != "fasttext" and getattr(self, "threads", 1) == 1


class NegativeSampling(Method):
    epochs: int = Field(10, ge=1, le=100_000)
    sample: float = Field(1e-4, ge=0)
    negative: int = Field(5, ge=1, le=1_000)
    ns_exponent: float = Field(0.75, ge=-2, le=2)
    alpha: float = Field(0.025, gt=0)
    min_alpha: float = Field(1e-4, ge=0)


class Word2Vec(NegativeSampling):
    method: str = "word2vec"
    engine: Literal["native", "gensim"] = "native"
    architecture: Literal["skipgram", "cbow"] = "skipgram"
    window: int = Field(20, ge=1, le=1_000_000)
    negative: int = Field(5, ge=0, le=1_000)
    hs: int = Field(0, ge=0, le=1)
    threads: int = Field(1, ge=1, le=256)

    @model_validator(mode="before")
    @classmethod
    def _apply_dependent_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        cbow = {"alpha": 0.05, "window": 40} if given.get("architecture") == "cbow" else {}
        softmax = {"negative": 0} if given.get("hs") else {}
        return cbow | softmax | (_FIXED_IN_FASTTEXT if given.get("engine") == "fasttext" else {}) | given

    @model_validator(mode="after")
    def _has_an_objective(self) -> Self:
        if self.hs and self.engine != "gensim":
            raise ValueError("hierarchical softmax (hs) needs `engine: gensim`")
        if not (self.hs or self.negative):
            raise ValueError("with negative 0 nothing is learned; raise it, or set `hs: 1` and `engine: gensim`")
        return self


class FastText(Word2Vec):
    method: str = "fasttext"
    engine: Literal["native", "gensim", "fasttext"] = "native"  # type: ignore[assignment]
    min_n: int = Field(3, ge=1, le=50)
    max_n: int = Field(6, ge=1, le=50)
    bucket: int = Field(2_000_000, ge=1, lt=2**31)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.min_n > self.max_n:
            raise ValueError(f"min_n ({self.min_n}) is above max_n ({self.max_n}); lower it")
        for name, fixed in _FIXED_IN_FASTTEXT.items():
            if self.engine == "fasttext" and getattr(self, name) != fixed:
                raise ValueError(f"the fasttext engine fixes {name} at {fixed}; remove it, or use another engine")
        return self


class GloVe(Method):
    method: str = "glove"
    engine: Literal["native", "glove-python"] = "native"
    window: int = Field(20, ge=1, le=1_000_000)
    epochs: int = Field(25, ge=1, le=100_000)
    x_max: float = Field(3, gt=0)
    weight_exponent: float = Field(0.75, ge=0, le=2)
    alpha: float = Field(0.1, gt=0)
    weighting: Weighting = "distance"
    threads: int = Field(1, ge=1, le=256)

    @model_validator(mode="after")
    def _engine_can_weigh(self) -> Self:
        if (self.weighting == "equal" or self.threads > 1) and self.engine != "native":
            raise ValueError("`weighting: equal` and `threads` need the native engine; remove them")
        return self


class Poincare(Method):
    SUITS = ("codes",)

    method: str = "poincare"
    engine: Literal["native"] = "native"
    vector_size: int = Field(2, ge=2, le=10_000)
    edges: Literal["cooccurrence", "hierarchy"] = "cooccurrence"
    window: int = Field(20, ge=1, le=1_000_000)
    weighting: Weighting = "distance"
    epochs: int = Field(50, ge=1, le=100_000)
    burn_in: int = Field(10, ge=0, le=100_000)
    negative: int = Field(10, ge=1, le=1_000)
    alpha: float = Field(0.1, gt=0)

    @model_validator(mode="before")
    @classmethod
    def _apply_dependent_defaults(cls, given: Any) -> Any:
        return {"alpha": 0.3} | given if isinstance(given, dict) and given.get("edges") == "hierarchy" else given


class Dependency(NegativeSampling):
    SUITS = ("text",)

    method: str = "dependency"
    engine: Literal["native"] = "native"
    sample: float = Field(1e-3, ge=0)


class PpmiSvd(Method):
    method: str = "ppmi-svd"
    engine: Literal["native"] = "native"
    window: int = Field(20, ge=1, le=1_000_000)
    ns_exponent: float = Field(0.75, ge=0, le=1)


class Supervised(Method):
    SUITS = ("text",)

    method: str = "supervised"
    engine: Literal["native"] = "native"
    epochs: int = Field(25, ge=1, le=100_000)
    alpha: float = Field(1.0, gt=0)
    start: str = ""  # the id of a block with one model, whose vectors the table starts from


class Random(Method):
    method: str = "random"
    engine: Literal["native"] = "native"


METHODS: dict[str, type[Method]] = {
    method.model_fields["method"].default: method
    for method in (Word2Vec, FastText, GloVe, Poincare, Dependency, PpmiSvd, Supervised, Random)
}
