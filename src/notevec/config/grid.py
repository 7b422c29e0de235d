"""The grid: blocks with axes, expanded into named models."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from pydantic import ValidationError

from notevec.config.base import describe, listed
from notevec.config.methods import METHODS, Method
from notevec.errors import UserError, suggest
from notevec.files import short_hash

GRID_LIMIT = 20_000  # trainings: models times seeds
_BLOCK_KEYS = ("id", "corpora")


@dataclass(frozen=True)
class Model:
    corpus: str
    settings: Method

    @property
    def name(self) -> str:
        """Readable, and the same wherever the model stands in the grid."""
        parts = [self.corpus, self.settings.method, getattr(self.settings, "architecture", "")]
        parts += [self.settings.engine] * (self.settings.engine != "native")
        return "-".join([*filter(None, parts), short_hash([self.corpus, self.settings.model_dump()], 8)])


def expand_block(block: dict[str, Any], corpora: Mapping[str, str], where: str) -> Iterator[Model]:
    """`corpora` gives each one's kind."""
    axes = {key: listed(value) for key, value in block.items() if key not in _BLOCK_KEYS}
    chosen = [str(name) for name in listed(block.get("corpora", list(corpora)))]
    for key, values in (axes | {"corpora": chosen}).items():
        if not values:
            raise UserError(f"{where}.{key}: the list is empty; give at least one value")
    for name in chosen:
        if name not in corpora:
            raise UserError(f"{where}.corpora: unknown corpus '{name}'; {suggest(name, corpora)}")
    if "method" not in axes:
        raise UserError(f"{where}: `method` is missing; choose from {', '.join(METHODS)}")
    for values in product(*axes.values()):
        parameters = dict(zip(axes, values, strict=True))
        method = str(parameters["method"])
        if method not in METHODS:
            raise UserError(f"{where}.method: unknown method '{method}'; {suggest(method, METHODS)}")
        suits = METHODS[method].SUITS
        suited = [corpus for corpus in chosen if corpora[corpus] in suits]
        if not suited or ("corpora" in block and suited != chosen):
            raise UserError(f"{where}: {method} trains on a corpus of `kind: {suits[0]}`; name one under `corpora`")
        try:
            settings = METHODS[method].model_validate(parameters)
        except ValidationError as error:
            raise UserError(describe(error, where)) from None
        yield from (Model(corpus, settings) for corpus in suited)


def expand_grid(blocks: Sequence[dict[str, Any]], corpora: Mapping[str, str], seeds: int) -> dict[str, Model]:
    """Each distinct model by name."""
    size = seeds * sum(
        math.prod(map(len, map(listed, ({"corpora": list(corpora)} | block).values()))) for block in blocks
    )
    if size > GRID_LIMIT:
        raise UserError(f"the grid holds {size:,} trainings, over the limit of {GRID_LIMIT:,}; shorten its lists")
    models = (model for at, block in enumerate(blocks) for model in expand_block(block, corpora, f"grid[{at + 1}]"))
    return dict(sorted({model.name: model for model in models}.items()))
