"""Time and memory of the segments job, with both clusterings and the TF-IDF baseline, as the synthetic clinic grows."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from common import print_table, processor, timed_run

from notevec.tables import read_table

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("visits", type=int, nargs="*", default=[10_000, 100_000, 300_000, 1_000_000])
    rows = []
    for visits in parser.parse_args().visits:
        corpus = {"dataset": "synthetic-clinic", "visits": visits, "holdout": 0.1}
        grid = {"method": "word2vec", "epochs": max(1, 100_000 // visits)}
        study = {"name": "s", "corpora": {"c": corpus}, "grid": grid, "seeds": 1}
        with TemporaryDirectory() as scratch:
            timed_run(Path(scratch), study, "train", "-c1")
            for by_specialty in (True, False):
                study["segments"] = {"by_specialty": by_specialty, "clusters": None if by_specialty else 40}
                seconds, peak = timed_run(Path(scratch), study, "results/s/tables/segments.csv", "-c1")
                scores = read_table(Path(scratch, "results/s/tables/segments.csv"))
                found = scores.query("specialty == 'all' and metric == 'adjusted_rand'")["value"]
                groups = "8 specialties" if by_specialty else "all together"
                rows.append([f"{visits:,}", groups, f"{seconds:.0f}", f"{peak:.2f}", *found.round(2)])
    print(processor())
    print_table(["Visits", "Clustered in", "Seconds", "GB", "ARI, k-means", "Hierarchical", "TF-IDF"], rows)
