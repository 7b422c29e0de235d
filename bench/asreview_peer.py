"""Replay reviews with ASReview's default learner. bench/screening.py runs this in the Python that has ASReview."""

import json
import sys
import time

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config


class Enough:
    """ASReview would read on to the last included record; stopping at 95% only saves it time."""

    def stop(self, results, labels):
        return results["label"].sum() - 1 >= 0.95 * (sum(labels) - 1)


given = json.load(sys.stdin)
records, labels, runs = pd.DataFrame(given["records"]), np.array(given["labels"]), []
features = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"]).transform(records)
for start in given["starts"]:
    cycle, began = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"]), time.process_time()
    simulation = asreview.Simulate(features, labels, cycle, Enough(), skip_transform=True, print_progress=False)
    simulation.label(start)
    simulation.review()
    runs.append(
        {"order": simulation._results["record_id"].astype(int).tolist(), "seconds": time.process_time() - began}
    )
json.dump({"version": asreview.__version__, "runs": runs}, sys.stdout)
