"""What the Python API, the explorer and the export need to know of a study, so that its work folder stands alone."""

import shutil
from collections.abc import Mapping, Sequence
from typing import Any

from notevec.files import write_json
from notevec.layout import Layout
from notevec.tables import read_table

TABLES = ("leaderboard", "scores", "models", "corpus")


def write_index(*, layout: Layout, facts: dict[str, Any], ids: Mapping[str, Sequence[str]]) -> None:
    """`ids` gives those of the blocks that each model is in."""
    models: list[dict[Any, Any]] = []
    if facts["corpora"]:
        layout.table("", shared=False).parent.mkdir(exist_ok=True)
        for name in TABLES:
            shutil.copyfile(layout.table(name), layout.table(name, shared=False))
        models = read_table(layout.table("leaderboard"))[["model", "corpus", "label", "status"]].to_dict("records")
    write_json(layout.index, facts | {"models": [model | {"ids": ids.get(model["model"], [])} for model in models]})
