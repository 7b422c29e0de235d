"""Replaying a review whose decisions are known, and the section's table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from notevec.config.documents import Learner
from notevec.errors import UserError
from notevec.evaluate.estimates import CONFIDENCE
from notevec.files import read_json
from notevec.layout import Layout
from notevec.progress import Progress
from notevec.screening.features import load_features
from notevec.screening.learner import recall_curve, replay, starting_records, work_saved
from notevec.tables import write_table

SHARES = np.linspace(0, 1, 101)  # of the records read
COLUMNS = ["representation", "default", "metric", "value", "ci_low", "ci_high", "n_used", "status", "basis"]
CURVE_COLUMNS = ["representation", "default", "read", "recall", "lowest", "highest", "starts"]


def simulate(*, folder: Path, representation: str, learner: Learner, starts: int, output: Path) -> None:
    """Write each start's work saved and recall curve. Records without a decision are left out."""
    decisions = pd.read_parquet(folder / "records.parquet", columns=["decision"])["decision"].dropna()
    included, features = decisions.to_numpy(bool), load_features(folder, representation)[decisions.index.to_numpy()]
    if included.sum() < 2:
        raise UserError("a simulation takes two included records or more; remove screening.label to only rank")
    saved, curves, progress = [], [], Progress(f"Simulating {representation}", starts)
    for start in range(starts):
        recalls = recall_curve(included, replay(features, included, starting_records(included, start), learner))
        saved.append(work_saved(recalls))
        curves.append(np.append(0, recalls)[(SHARES * len(recalls) + 1e-9).astype(int)])
        progress.advance()
    np.savez(output, wss95=saved, curves=curves)


def mean_with_interval(values: NDArray[Any]) -> dict[str, float]:
    reach = stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / np.sqrt(len(values))
    return {"value": values.mean(), "ci_low": values.mean() - reach, "ci_high": values.mean() + reach}


def write_screening_table(*, layout: Layout, folder: Path, compared: Sequence[str], simulated: bool) -> None:
    decisions, ranking = (
        pd.read_parquet(folder / "records.parquet", columns=["decision"])["decision"],
        read_json(folder / "ranking.json"),
    )
    runs = {name: np.load(folder / "simulations" / f"{name}.npz") for name in compared if simulated}
    rows, curves = [], []
    for name in compared:
        own: list[dict[str, Any]] = [{"metric": "records", "value": len(decisions)}]
        if name == compared[0]:
            counts = (
                read_json(folder / "records.json")
                | ranking["counts"]
                | ({"included": decisions.sum()} if simulated else {})
            )
            own += [{"metric": metric, "value": count} for metric, count in counts.items()]
        if simulated:
            measures = {"wss95": runs[name]["wss95"], "recall_at_10": runs[name]["curves"][:, 10]}
            measures |= {"wss95_over_tfidf": runs[name]["wss95"] - runs["tfidf"]["wss95"]} if name != "tfidf" else {}
            own += [
                {"metric": metric, "n_used": decisions.count()} | mean_with_interval(values)
                for metric, values in measures.items()
            ]
            recalls = runs[name]["curves"]
            curve = pd.DataFrame(
                {
                    "read": SHARES,
                    "recall": recalls.mean(axis=0),
                    "lowest": recalls.min(axis=0),
                    "highest": recalls.max(axis=0),
                }
            )
            curves.append(curve.assign(representation=name, default=name == compared[0], starts=len(recalls)))
        rows += [row | {"representation": name, "default": name == compared[0], "status": "ok"} for row in own]
    write_table(layout.table("screening"), pd.DataFrame(rows).assign(basis=ranking["basis"]), columns=COLUMNS)
    write_table(layout.figure("screening-recall"), pd.concat(curves or [pd.DataFrame()]), columns=CURVE_COLUMNS)
