"""What a release stored must open in every later one. The files are synthetic; never make them again."""

import json
from pathlib import Path

import pytest
from helpers import write_csv

import notevec
from notevec.cohort.segmentation import assign_visits
from notevec.config.corpus import Source
from notevec.screening.citations import DECISION_COLUMNS, read_citations
from notevec.tables import read_table

STORED = Path(__file__).with_name("stored") / "version-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.mark.parametrize("name", ["fasttext", "poincare"])
def test_a_model_opens_whole(name):
    model = notevec.load(STORED / name)
    for term, vector in EXPECTED[name].items():
        assert model[term].tolist() == pytest.approx(vector, abs=1e-6)


def test_a_segmentation_assigns_as_it_did(tmp_path):
    notes = write_csv(tmp_path / "n.csv", [["text"], *([text] for text in EXPECTED["segmentation"])])
    assign_visits(
        source=Source(path=notes), dataset_files={}, folder=STORED / "segmentation", output=tmp_path / "out.csv"
    )
    assert read_table(tmp_path / "out.csv")["cluster"].tolist() == list(EXPECTED["segmentation"].values())


def test_a_marked_sheet_is_read():
    marks = {record.key: record.decision for record in read_citations(STORED / "round-1.csv", DECISION_COLUMNS)}
    assert marks == EXPECTED["marks"]
