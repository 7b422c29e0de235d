"""Secrets are planted in the notes, every stage is run, and every output is searched for them."""

import base64
import re
import stat
import subprocess
import zipfile

import pandas as pd
import pytest
from helpers import run, write_csv

from notevec.datasets.clinic.generate import generate_visits
from notevec.report.markup import TextTable, as_latex, as_markdown
from notevec.tables import read_table, write_table

RARE_NAME, SIGNATURE, EPONYM, SENTENCE = "Quillfeather", "Vexmoor", "Colles", "hides marzipan beneath the gramophone"
SECRETS = [RARE_NAME, SIGNATURE, EPONYM, "zq4471", "marzipan", "gramophone", "drhollowby", "homeofjo", "kuru", "A81.8"]
CHOSEN = [RARE_NAME, SIGNATURE, "kuru", "cough", "fever"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    home = tmp_path_factory.mktemp("homeofjo")
    rows, patients = [], {}
    for visit in generate_visits(visits=1200, seed=2):
        number = patients.setdefault(visit.patient, len(patients))
        text = visit.text + f"\n{SIGNATURE} {EPONYM}, ward clerk zorvat" * (number < 200)
        text += f"\n{RARE_NAME} zq4471 {SENTENCE}. Possible kuru. " * 20 * (number < 4)  # kuru is in ICD-10-CM
        codes = [*visit.codes, *["A81.81", "local:marzipan"] * (number < 4), "local:vexmoor"]
        specialty = RARE_NAME if number < 4 else visit.specialty
        rows.append(
            [
                f"zq4471-{number}",
                "drhollowby",
                visit.date,
                specialty,
                " ".join(codes),
                SIGNATURE if number < 200 else "zq4471",
                text,
            ]
        )
    assert len(patients) > 200
    path = write_csv(
        home / f"{RARE_NAME}.csv", [["patient", "doctor", "date", "specialty", "codes", "ward", "text"], *rows]
    )
    columns = {name: name for name in ("doctor", "date", "specialty", "codes")}
    columns["labels"] = {"ward": "ward"}
    source = {"path": path, "holdout": 0.3, "columns": columns, "where": {"doctor": "drhollowby"}}
    cases = write_csv(home / f"{SIGNATURE}.csv", [[f"zq4471-{number}"] for number in range(0, 200, 5)])
    settings = {
        "name": "private",
        "corpora": {"notes": source, "records": source | {"kind": "mixed"}, "codes": source | {"kind": "codes"}},
        "grid": [
            {"method": "fasttext", "vector_size": 16, "epochs": 2, "corpora": ["notes", "records"]},
            {"method": ["poincare", "supervised"]},
        ],
        "segments": {
            "min_visits": 10,
            "clusters": 3,
            "method": "kmeans",
            "maps": 1,
            "terms": 100,
            "assign": {"path": path},
        },
        "timelines": {"terms": [*CHOSEN, "wheeze", "nausea", "gout", "marzipan"], "patients": ["zq4471-1"]},
        "codes": {},
        "classification": {"label": "ward"},
        "phenotypes": {
            "diseases": {"a": {"code": "J45", "cases": cases}, "b": "A81.81"},
            "similarity": 0.01,
            "max_concepts": 3000,
            "projection": "pca",
        },
        "seeds": [1, 2],
        "benchmarks": ["clinical-analogy"],
        "neighbours": {
            "terms": [*CHOSEN, f"Dr. {RARE_NAME} cough"],
            "pairs": [["cough", RARE_NAME], ["cough", "fever"]],
            "count": 1000,
        },
        "ratings": {"terms": CHOSEN},
        "privacy": {"approved_words": ["zorvat", "marzipan"]},
        "figures": {
            "formats": "svg",
            "maps": {"projections": ["pca"], "words": 5000, "neighbours_of": CHOSEN},
        },
    }
    folder = home / "project"
    folder.mkdir()
    output = run(folder, settings, env={"HOME": str(home), "NUMBA_CACHE_DIR": str(kernel_cache())}).output
    output += run(folder, settings, "--report", "report.zip", env={"HOME": str(home)}).output
    return folder, output


def kernel_cache():
    from platformdirs import user_cache_path

    return user_cache_path("notevec") / "kernels"


def readable(data):
    """The bytes, with whatever is embedded in base64."""
    parts = [data, *map(base64.b64decode, re.findall(rb"base64,([A-Za-z0-9+/]+=*)", data))]
    return re.sub(rb"base64,[A-Za-z0-9+/]+", b"", b" ".join(parts)).lower()


def test_no_secret_reaches_results_a_log_or_snakemakes_report(study):
    folder, output = study
    files = [*folder.glob("results/**/*"), *folder.glob("work/private/logs/**/*"), *folder.glob(".snakemake/log/*")]
    texts = {str(path): path.read_bytes() for path in files if path.is_file()} | {"terminal": output.encode()}
    with zipfile.ZipFile(folder / "report.zip") as report:
        texts |= {name: report.read(name) for name in report.namelist()}
    found = [
        (name, secret)
        for name, data in texts.items()
        for secret in SECRETS
        if secret.lower().encode() in readable(data)
    ]
    assert found == []


def test_the_search_would_find_them_since_work_shows_every_word(study):
    figures = study[0] / "work/private/figures"
    for suffix in ("csv", "svg"):
        assert SIGNATURE.lower().encode() in readable((figures / f"map-notes-pca.{suffix}").read_bytes())
    assert {"kuru", "marzipan", "colles"} <= set(read_table(figures / "map-notes-pca.csv")["word"])


def test_the_search_would_find_them_in_the_sections_too(study):
    work = study[0] / "work/private"
    places = {
        "segments/visits.csv": "zq4471",
        "segments/doctors.csv": "drhollowby",
        "tables/clusters.csv": "vexmoor",
        "tables/concept-groups.csv": "kuru",
        "tables/phenotype-concepts.csv": "a81",
        "classification/labels.csv": "vexmoor",
        "timelines/patient-1.svg": "zq4471",
    }
    assert all(secret.encode() in readable((work / name).read_bytes()) for name, secret in places.items())


def test_a_shared_map_of_visits_is_binned_by_five_patients_or_more(study):
    shared, own = (read_table(study[0] / side / "private/figures/segments-map.csv") for side in ("results", "work"))
    assert len(shared) and shared["patients"].min() >= 5 and (shared[["x", "y"]] % 1 == 0).all(axis=None)
    assert own["patients"].isna().all() and len(own) > 3 * len(shared)


def test_lexicon_words_and_approved_ones_are_shared_and_the_rest_offered(study):
    shown = set(read_table(study[0] / "results/private/figures/map-notes-pca.csv")["word"])
    offered = set(read_table(study[0] / "work/private/privacy/notes/words-to-approve.csv")["word"])
    assert {"cough", "zorvat"} <= shown and SIGNATURE.lower() in offered and RARE_NAME.lower() not in offered


def test_work_is_its_owners_alone_and_ignores_itself(study):
    folder = study[0]
    for name in ("work", "work/private", ".snakemake"):
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o700
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    untracked = subprocess.check_output(["git", "status", "--porcelain"], cwd=folder, text=True)
    assert "results/" in untracked and "work" not in untracked and ".snakemake" not in untracked


def test_text_stays_text_in_csv(tmp_path):
    words = ["=cmd()", "+1", "-ve", "@x", "'=quoted", "null", "007", "plain"]
    write_table(tmp_path / "t.csv", pd.DataFrame({"word": words, "value": -1.5}))
    assert not re.search(r"^[=+\-@]", (tmp_path / "t.csv").read_text(), re.M)
    assert read_table(tmp_path / "t.csv").to_dict("list") == {"word": words, "value": [-1.5] * len(words)}


def test_text_stays_text_in_markdown_and_latex():
    table = TextTable("", ["word"], [[r"<b>|[x](y) \input{a}_50%"]])
    assert r"&lt;b&gt;\|\[x\](y) \\input{a}\_50%" in as_markdown(table)
    assert r"\textless{}b\textgreater{}\textbar{}{[}x{]}(y) \textbackslash{}input\{a\}\_50\%" in as_latex(table)
