import gzip
import json
from datetime import datetime

import pandas as pd
import pytest
import rdata
from helpers import needs, read, write_csv
from hypothesis import given
from hypothesis import strategies as st

from notevec.errors import UserError
from notevec.notes.table import NOTE_LIMIT

HEADER = ["note id", "patient", "text"]
ROWS = [["1", "007", 'Fièvre, "no" cough;\nnext\tline – 5 µg'], ["2", "7", "Œdème à 38°"], ["3", "08", "plain"]]
COLUMNS = {"text": "text", "id": "note id", "patient": "patient"}


def cells(path, **settings):
    return [[note["id"], note["patient"], note["text"]] for note in read(path=str(path), columns=COLUMNS, **settings)]


@given(
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from([[], [["Ward 5 export, March"], []], [["Notes", "", ""], ["", "", ""]]]),
    spell=st.sampled_from([str, str.upper, " {} ".format, lambda name: name.replace(" ", "_")]),
    blank=st.sampled_from([[], [[]], [["", "", ""]]]),
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, delimiter, encoding, line_end, title, spell, blank):
    body = [[cell.replace("\n", line_end) for cell in row] for row in ROWS]
    rows = [*title, map(spell, HEADER), body[0], *blank, *body[1:], *blank]
    assert (
        cells(write_csv(tmp_path / "n.csv", rows, delimiter=delimiter, encoding=encoding, lineterminator=line_end))
        == ROWS
    )


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from('\n",;\t'), min_size=1), min_size=1
    )
)
def test_any_text_comes_back_whole(tmp_path, texts):
    rows = [[str(number), "p", f"x{text}x"] for number, text in enumerate(texts)]
    assert cells(write_csv(tmp_path / "n.csv", [HEADER, *rows])) == rows


WRITERS = {
    "n.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "n.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "n.json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "n.tsv.gz": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "n.txt": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "n.parquet": lambda frame, path: frame.to_parquet(path),
    "n.parquet.gz": lambda frame, path: path.write_bytes(gzip.compress(frame.to_parquet())),
    "n.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2),
    "n.rda": lambda frame, path: rdata.write_rda(path, {"notes": frame.astype(object)}),
    "n.rds": lambda frame, path: rdata.write_rds(path, frame.astype(object)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_notes(tmp_path, name):
    WRITERS[name](pd.DataFrame(ROWS, columns=HEADER), tmp_path / name)
    assert cells(tmp_path / name) == ROWS


def test_a_folder_is_a_note_a_file(tmp_path):
    for name, text in {"p2/b.txt": "second", "p1/a.txt": "première", ".hidden.txt": "no"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="cp1252")
    notes = read(path=str(tmp_path), columns={"patient": "folder"})
    assert [(note["id"], note["patient"], note["text"]) for note in notes] == [
        ("a", "p1", "première"),
        ("b", "p2", "second"),
    ]


def test_a_glob_joins_files_in_name_order(tmp_path):
    write_csv(tmp_path / "b.csv", [HEADER, *ROWS[1:]])
    write_csv(tmp_path / "a.csv", [HEADER[::-1], ROWS[0][::-1]], delimiter=";")
    assert cells(tmp_path / "*.csv") == ROWS


def test_a_windows_letter_after_much_ascii_is_decoded(tmp_path):
    path = write_csv(tmp_path / "n.csv", [HEADER, *[ROWS[2]] * 30_000, ROWS[1]], encoding="cp1252")
    assert cells(path)[-1] == ROWS[1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Pacjent zgłasza ból głowy i gorączkę, kaszel się nasilił"),
        ("cp1251", "Пациент жалуется на головную боль"),
    ],
)
def test_other_windows_code_pages_are_told_apart(tmp_path, encoding, text):
    assert cells(write_csv(tmp_path / "n.csv", [HEADER, ["1", "p", text]], encoding=encoding)) == [["1", "p", text]]


def test_a_tsv_without_quoting_keeps_its_quotes(tmp_path):
    (tmp_path / "n.tsv").write_text('id\ttext\n1\t"I fell" she said\n2\t"unclosed\n3\tthird\n')
    assert [note["text"] for note in read(path=str(tmp_path / "n.tsv"))] == ['"I fell" she said', '"unclosed', "third"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("n.csv", 'id,text\n1,fine\n2,"SECRET open\n3,more\n', "n.csv, row 3: a quote is not closed"),
        ("n.csv", "id,text\n1,fine\n2,SECRET, unquoted\n", "n.csv, row 3: 3 cells where the header has 2"),
        ("n.csv", "id,body\n1,SECRET\n", "n.csv has no column 'text'; name one of .*body"),
        ("n.csv", "1,SECRET\n2,more\n", "n.csv has no column 'text'; check that it has a header"),
        ("n.csv", "text,TEXT ,text\na,b,c\n", "several columns named 'text'"),
        ("n.csv", "", "n.csv is empty"),
        ("n.jsonl", '{"text": "a"}\n{"text": SECRET}\n', "n.jsonl, row 2: not valid JSON"),
        ("n.csv.gz", "SECRET", "n.csv.gz is cut short or is not gzipped"),
        ("n.parquet", "SECRET", "n.parquet cannot be read as Parquet"),
        ("n.xlsx", "SECRET", "n.xlsx cannot be read as a workbook"),
        ("n.rda", "SECRET", "n.rda cannot be read as R data"),
    ],
)
def test_a_broken_file_is_named_and_never_quoted(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=message) as error:
        read(path=str(tmp_path / name))
    assert "SECRET" not in str(error.value)


@pytest.mark.parametrize("name", ["n.csv", "n.jsonl"])
def test_a_note_past_the_limit_is_refused(tmp_path, name):
    text = "a" * (NOTE_LIMIT + 1)
    (tmp_path / name).write_text(f"id,text\n1,{text}\n" if name == "n.csv" else "\n" + json.dumps({"text": text}))
    with pytest.raises(UserError, match=r"row 2: .* limit of 20,000,000"):
        read(path=str(tmp_path / name))


def dates_of(tmp_path, spellings, **settings):
    path = write_csv(tmp_path / "n.csv", [["date", "text"], *([date, "x"] for date in spellings)])
    return [note["date"] for note in read(path=path, columns={"date": "date"}, **settings)]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y %H:%M",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_date_spellings_agree(tmp_path, spelling):
    dates = [datetime(2021, 3, 4), datetime(2021, 11, 25)]
    assert dates_of(tmp_path, [date.strftime(spelling) for date in dates] + [""]) == [*dates, None]


def test_an_ambiguous_date_needs_an_order(tmp_path):
    with pytest.raises(UserError, match=r"n\.csv, row 3: .*day first or month first.*date_order"):
        dates_of(tmp_path, ["02/02/2020", "03/04/2020"])
    assert dates_of(tmp_path, ["03/04/2020"], date_order="day-first") == [datetime(2020, 4, 3)]


@pytest.mark.parametrize("bad", ["03/25/2020", "31/02/2020", "March 2020", "soon"])
def test_a_broken_date_names_its_row(tmp_path, bad):
    with pytest.raises(UserError, match=r"n\.csv, row 3"):
        dates_of(tmp_path, ["25/03/2020", bad])


@needs("mtsamples", "aci-bench")
def test_the_catalogues_notes_have_their_published_counts():
    notes = read(dataset="mtsamples")
    assert (len(notes), len({note["text"] for note in notes})) == (4999 - 33, 2357)
    assert len(read(dataset="aci-bench")) == 207
