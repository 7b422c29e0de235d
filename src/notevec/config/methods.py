"""Each method's parameters. The defaults were chosen by bench/defaults.py."""

from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from notevec.config.base import Settings


class Method(Settings):
    method: str
    engine: str = "native"
    vector_size: int = Field(100, ge=1, le=10_000)
    min_count: int = Field(3, ge=1)

    @property
    def repeatable(self) -> bool:
        return True


class Word2Vec(Method):
    method: str = "word2vec"
    engine: Literal["native", "gensim"] = "native"
    architecture: Literal["skipgram", "cbow"] = "skipgram"
    window: int = Field(20, ge=1, le=1_000_000)
    epochs: int = Field(10, ge=1, le=100_000)
    sample: float = Field(1e-4, ge=0)
    negative: int = Field(5, ge=1, le=1_000)
    ns_exponent: float = Field(0.75, ge=-2, le=2)
    alpha: float = Field(0.025, gt=0)
    min_alpha: float = Field(1e-4, gt=0)

    cbow_defaults: ClassVar[dict[str, Any]] = {"alpha": 0.05, "window": 40}

    @model_validator(mode="before")
    @classmethod
    def _apply_cbow_defaults(cls, given: Any) -> Any:
        is_cbow = isinstance(given, dict) and given.get("architecture") == "cbow"
        return cls.cbow_defaults | given if is_cbow else given


class FastText(Word2Vec):
    method: str = "fasttext"
    min_n: int = Field(3, ge=1, le=50)
    max_n: int = Field(6, ge=1, le=50)
    bucket: int = Field(2_000_000, ge=1, lt=2**31)

    @model_validator(mode="after")
    def _ngram_sizes_are_in_order(self) -> Self:
        if self.min_n > self.max_n:
            raise ValueError(f"min_n ({self.min_n}) is above max_n ({self.max_n}); lower it")
        return self


class GloVe(Method):
    method: str = "glove"
    engine: Literal["native"] = "native"
    window: int = Field(20, ge=1, le=1_000_000)
    epochs: int = Field(25, ge=1, le=100_000)
    x_max: float = Field(3, gt=0)
    weight_exponent: float = Field(0.75, ge=0, le=2)
    alpha: float = Field(0.1, gt=0)


METHODS: dict[str, type[Method]] = {"word2vec": Word2Vec, "fasttext": FastText, "glove": GloVe}
