"""Hospital exports: MIMIC's tables, FHIR, REDCap and SQL."""

import base64
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from helpers import build, notevec, read, run, sample_file, write_csv

from notevec.errors import UserError, require_extra
from notevec.files import read_json
from notevec.pipeline.starter import write_starter

MIMIC_COLUMNS = {"text": "TEXT", "id": "ROW_ID", "patient": "SUBJECT_ID", "visit": "HADM_ID"}


@pytest.fixture
def noteevents(tmp_path):
    header = [
        "ROW_ID",
        "SUBJECT_ID",
        "HADM_ID",
        "CHARTDATE",
        "CHARTTIME",
        "STORETIME",
        "CATEGORY",
        "DESCRIPTION",
        "CGID",
        "ISERROR",
        "TEXT",
    ]
    rows = [
        [1, 10, 100, "2151-08-04", "", "", "Discharge summary", "Report", "", "", "Admitted with fever and a cough"],
        [2, 10, 100, "2151-08-05", "", "", "Nursing ", "Report", 17, "1", "Written in the wrong chart today"],
        [3, 11, "101.0", "2151-08-06", "", "", "Nursing ", "Report", 17, "", "Slept well through the whole night"],
        [4, 12, "", "2151-08-07", "", "", "ECG", "Report", "", "", "Sinus rhythm with no acute change"],
        [5, 12, "", "2151-08-07", "", "", "Nursing", "Report", "", "", " "],
    ]
    return write_csv(tmp_path / "NOTEEVENTS.csv", [header, *rows])


def guessed(notes, tmp_path):
    write_starter(notes, tmp_path / "study.yaml")
    return yaml.safe_load((tmp_path / "study.yaml").read_text())["corpora"]["notes"]


def test_mimic_iii_needs_no_editing(noteevents, tmp_path):
    corpus = guessed(noteevents, tmp_path)
    assert corpus["columns"] == MIMIC_COLUMNS | {"date": "CHARTDATE", "doctor": "CGID"}
    assert [note["id"] for note in read(**corpus)] == ["1", "3", "4"]


def test_mimic_iv_runs_in_two_commands(tmp_path):
    header = ["note_id", "subject_id", "hadm_id", "note_type", "note_seq", "charttime", "storetime", "text"]
    row = ["10-DS-2", 10, 20, "DS", 2, "2180-05-07 00:00:00", "2180-05-09 15:26:00", "Name: ___\nNo chest pain at rest"]
    write_csv(tmp_path / "discharge.csv", [header, row])
    assert "patient: subject_id" in notevec(tmp_path, "init", "discharge.csv").stdout
    assert (
        "4 models; with 3 seeds that is 12 trainings. From nothing"
        in notevec(tmp_path, "run", "study.yaml", "-n").output
    )
    notevec(tmp_path, "run", "study.yaml", "corpus")
    assert (tmp_path / "work/study/corpora/notes/corpus.txt").read_text() == "name <deid> no chest pain at rest\n"


def test_init_overwrites_nothing(noteevents, tmp_path):
    (tmp_path / "study.yaml").write_text("mine")
    with pytest.raises(UserError, match="exists already"):
        guessed(noteevents, tmp_path)
    assert (tmp_path / "study.yaml").read_text() == "mine"


def test_every_dropped_row_is_counted(noteevents, tmp_path):
    assert build(tmp_path, path=noteevents, where={"category": "nursing"}) == ["slept well through the whole night"]
    assert read_json(tmp_path / "counts.json")[:4] == [
        ["read", 5, 24],
        ["marked_as_error", 4, 18],
        ["where", 2, 6],
        ["empty", 1, 6],
    ]


def test_joins_bring_codes_and_labels(noteevents, tmp_path):
    codes = write_csv(
        tmp_path / "DIAGNOSES_ICD.csv",
        [
            ["SUBJECT_ID", "HADM_ID", "ICD9_CODE"],
            [10, 100, "0389"],
            [10, 100, "V5861"],
            [11, 101, "4019"],
            [12, "", "9"],
        ],
    )
    stays = write_csv(tmp_path / "ADMISSIONS.csv", [["subject_id", "HOSPITAL_EXPIRE_FLAG"], [10, 0], [12, 1]])
    joins = [
        {"path": codes, "by": "visit", "columns": {"codes": "ICD9_CODE"}},
        {"path": stays, "by": "patient", "columns": {"died": "HOSPITAL_EXPIRE_FLAG"}},
    ]
    notes = read(path=noteevents, columns=MIMIC_COLUMNS, join=joins)
    assert [(note["codes"], note["label:died"]) for note in notes] == [
        (["0389", "V5861"], ["0"]),
        (["4019"], []),
        ([], ["1"]),
    ]


def test_a_join_that_matches_nothing_is_refused(noteevents, tmp_path):
    other = write_csv(tmp_path / "other.csv", [["SUBJECT_ID", "flag"], ["0010", 1]])
    with pytest.raises(UserError, match=r"other\.csv shares no patient"):
        read(path=noteevents, columns=MIMIC_COLUMNS, join={"path": other, "by": "patient", "columns": {"flag": "flag"}})


def test_fhir_attachments_become_text(tmp_path):
    def document(media_type, data, **more):
        attachment = {"contentType": media_type, "data": base64.b64encode(data).decode()}
        return {
            "resourceType": "DocumentReference",
            "subject": {"reference": "Patient/p1"},
            "content": [{"attachment": attachment}],
            **more,
        }

    resources = [
        document("text/plain; charset=iso-8859-1", "fièvre".encode("latin-1")),
        document("text/html", b"<style>p{}</style><p>BP &lt; 90</p><p>no<br>c<b>ough</b></p>"),
        document("text/plain", b"wrong chart", status="entered-in-error"),
        document("application/pdf", b"%PDF"),
    ]
    (tmp_path / "D.ndjson").write_text("\n".join(map(json.dumps, resources)))
    notes = read(path=str(tmp_path / "D.ndjson"))
    assert [(note["patient"], note["text"].split()) for note in notes] == [
        ("p1", ["fièvre"]),
        ("p1", ["BP", "<", "90", "no", "cough"]),
    ]


def test_a_real_fhir_export_is_read_whole(tmp_path):
    notes = read(**guessed(sample_file("formats/fhir"), tmp_path))
    assert len(notes) == 1215 and all(note["patient"] and note["visit"] and note["date"] for note in notes)


def test_a_real_redcap_export_is_read_without_its_addresses(tmp_path):
    corpus = guessed(sample_file("formats/redcap/simple-data.csv"), tmp_path)
    assert corpus["columns"]["text"] == "comments" and len(read(**corpus)) == 5


def test_free_text_columns_are_one_note_and_may_be_its_sections(tmp_path):
    rows = [
        ["record_id", "story", "advice", "form_complete"],
        [1, "a dry cough for two weeks", "rest and drink plenty of water", 2],
    ]
    path = write_csv(tmp_path / "redcap.csv", rows)
    assert build(tmp_path, **guessed(path, tmp_path)) == [" ".join(rows[1][1:3])]
    columns = {"text": {"history": "story", "plan": "advice"}}
    assert build(tmp_path, path=path, columns=columns, clean={"sections": ["plan"]}) == [rows[1][2]]


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(UserError, match=r"pip install '\.\[excel\]'"):
        require_extra("no_such_reader", "excel")


def test_sqlite_is_queried_as_written(tmp_path):
    with sqlite3.connect(tmp_path / "notes.db") as database:
        database.execute("create table notes as select 7 as pid, 'at 10:30 no pain' as body union select 8, 'other'")
    sql = {
        "url": f"sqlite:///{tmp_path}/notes.db",
        "query": "select pid as patient, body as text from notes where body like '%0 :30%' or body like '%:30%'",
    }
    assert [(note["patient"], note["text"]) for note in read(sql=sql)] == [("7", "at 10:30 no pain")]
    with pytest.raises(UserError, match="a table in the query does not exist"):
        read(sql=sql | {"query": "select * from missing"})


def test_a_password_in_the_url_is_refused_and_not_repeated(tmp_path):
    sql = {"url": "postgresql://me:hunter2@127.0.0.1/db", "query": "select 1"}
    result = run(tmp_path, {"name": "s", "corpora": {"c": {"sql": sql}}}, "-n", check=False)
    assert "NOTEVEC_DB_PASSWORD" in result.output and "hunter2" not in result.output


@pytest.fixture
def postgres():
    """The URL of a server of our own on loopback, whose password is pw-1a2b3c."""
    found = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)
    if not found:
        pytest.skip("PostgreSQL is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text("pw-1a2b3c")
        if user:
            shutil.chown(folder, user)

        def call(program, *words):
            command = [Path(found).with_name(program), "-D", "data", *words]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "reader", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        call("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")
        yield f"postgresql://reader@127.0.0.1:{port}/postgres"
        call("pg_ctl", "-m", "immediate", "stop")


def test_postgresql_is_read_and_its_password_is_written_nowhere(postgres, tmp_path):
    query = "select n::text as patient, 'note ' || n || ' is 100% fine' as text from generate_series(1, 3000) n"
    study = {"name": "s", "corpora": {"c": {"sql": {"url": postgres, "query": query}}}}
    refused = run(tmp_path, study, "corpus", env={"NOTEVEC_DB_PASSWORD": "pw-1a2b3c-wrong"}, check=False)
    assert "notevec: the database gave an error (OperationalError): the login was refused" in refused.output
    done = run(tmp_path, study, "corpus", env={"NOTEVEC_DB_PASSWORD": "pw-1a2b3c"})
    assert "c,read,3000,15000" in (tmp_path / "results/s/tables/corpus.csv").read_text()
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(b"pw-1a2b3c" in data for data in [*written, refused.output.encode(), done.output.encode()])
