import json
import textwrap
import unicodedata
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import build, sample_file, write_clinic, write_csv
from hypothesis import given
from hypothesis import strategies as st

from notevec.config.cleaning import Cleaning
from notevec.corpus.cleaner import Cleaner
from notevec.corpus.tokens import TokenCorpus
from notevec.errors import UserError
from notevec.evaluate.prepare import clean_terms
from notevec.files import read_json


def clean(text, **settings):
    return " ".join(Cleaner(Cleaning(**settings)).clean([text])[0])


def lines(folder, texts, **settings):
    return build(folder, path=write_csv(folder / "n.csv", [["id", "text"], *enumerate(texts)]), clean=settings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No MI. B12 low; COVID-19+ (HbA1c)", "no mi b12 low covid-19 hba1c"),
        ("Type 2, 81mg b.i.d., 120/80, 2.5 ml, 10-20mg", "type 2 <num> mg bid <num> <num> <num> ml <num> <num> mg"),
        ("45-year-old s/p 5-FU for Crohn’s, doesn't", "<num> year-old s/p 5-fu for crohn doesn't"),
        ("[**Known lastname 123**] on [**2151-7-16**] at ___, [NAME]", "<deid> on <deid> at <deid> <deid>"),
        ("ﬁbrosis\u00a0Tylenol™ hyper\u00adtension covid\u201119 ＭＩ", "fibrosis tylenol hypertension covid-19 mi"),
        ("Niño, źle; Ελκος, кашель; बुखार, ไข้หวัด.", "niño źle ελκος кашель बुखार ไข้หวัด"),
        (
            "severe MR. No stenosis. Has MS. Walks; QTc 450 ms. Then",
            "severe mr no stenosis has ms walks qtc <num> ms then",
        ),
        ("mild DR noted, mRS score 2", "mild dr noted mrs score 2"),
        ("2 may help, pain 5/10, E11.9", "2 may help pain 5 <num> e11.9"),
    ],
)
def test_the_clinical_preset(text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        *(
            (name, "dr <person>")
            for name in [
                "Dr. Zorbo",
                "Dr Ann B. O'Zorbo-Lee",
                "DR. ZORBO",
                "dr. zorbo",
                "Dr.Zorbo",
                "Dr.\nvan der Zorbo",
                "Dr. Élise Żorbo",
                "Dr. Ann\nZorbo",
            ]
        ),
        ("Mrs. Zorbo's", "mrs <person>"),
        ("Attending: Dr. Ann Zorbo", "attending <person>"),
        ("signed by Dr. Ann Zorbo", "signed by dr <person>"),
        ("MR. ZORBO", "mr <person>"),
        ("Name: Zorbo, Ann", "name <person>"),
        *(
            (date, "<date>")
            for date in [
                "3/14/2021",
                "14.03.21",
                "2021-03-14T10:00:00",
                "March 14th, 2021",
                "14 Mar 2021",
                "14-MAR-21",
                "March 14",
                "14 de marzo de 2021",
            ]
        ),
        *(
            (phone, "<phone>")
            for phone in ["(617) 555-0123", "617.555.0123", "+44 20 7946 0958", "020 7946 0958", "555-0123"]
        ),
        ("a.zorbo+x@mail.example.org", "<email>"),
        ("MRN: AB-12345", "mrn <id>"),
        *((number, "<id>") for number in ["123-45-6789", "A12345678", "00123456"]),
    ],
)
def test_identifiers_are_masked(identifier, expected):
    assert clean(f"see {identifier} for pain", numbers="keep") == f"see {expected} for pain"


def test_the_ethos_preset():
    text = "No MI: the 2 patients had tumors, esophageal ulcers and AIDS"
    assert clean(text, preset="ethos") == "patient tumour oesophageal ulcer aids"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [("fr", "les douleurs", "douleur"), ("es", "los dolores", "dolor"), ("pl", "z gorączką", "gorączka")],
)
def test_lemmas_and_stop_words_in_other_languages(language, text, expected):
    assert clean(text, language=language, lemmas=True, stop_words=True) == expected


def test_the_corpuss_acronyms_are_not_lemmatised_in_notes_or_in_queries(tmp_path):
    assert lines(tmp_path, ["the POTS and the cysts"], lemmas=True) == ["the pots and the cyst"]
    assert clean_terms(["pots", "Cysts"], tmp_path) == [["pots"], ["cyst"]]


def test_the_preset_none_keeps_tokens_and_matches_terms_in_any_case(tmp_path):
    assert lines(tmp_path, ["Dr. X 12.5 ﬁ\nnausea ,"], preset="none", context="sentence") == [
        "Dr. X 12.5 ﬁ",
        "nausea ,",
    ]
    assert clean_terms(["Nausea"], tmp_path) == [["nausea"]]


def test_sentences_survive_wrapping_lists_and_abbreviations(tmp_path):
    text = (
        "She was seen by Dr. Zorbo and takes aspirin b.i.d. with food, and has had\nE. coli in her urine. "
        "Takes iron t.i.d. Sleeps well.\n1. Rest at home\n2. Fluids\n- no driving\n\nthe end"
    )
    assert lines(tmp_path, [text], context="sentence") == [
        "she was seen by dr <person> and takes aspirin bid with food and has had e coli in her urine",
        "takes iron tid", "sleeps well", "1 rest at home", "2 fluids", "no driving", "the end",
    ]  # fmt: skip


@given(st.integers(45, 100))
def test_the_width_of_a_wrap_changes_no_sentence(tmp_path, width):
    text = "He came on March 14, 2021 to see Dr. Ann Zorbo about pain, and was given Tylenol q.i.d. as needed. " * 4
    assert lines(tmp_path, [textwrap.fill(text, width)], context="sentence") == lines(
        tmp_path, [text], context="sentence"
    )


def test_sections_come_from_headings(tmp_path):
    text = "Seen today\nHPI: cough, with a long history\nPHYSICAL EXAM\nLungs: clear\n## Wywiad: kaszel\nA/P: rest"
    settings = {"context": "section", "headings": {"history": ["Wywiad"]}}
    assert len(lines(tmp_path, [text], **settings)) == 5
    assert lines(tmp_path, [text], sections=["history"], **settings) == [
        "hpi cough with a long history",
        "wywiad kaszel",
    ]


def test_a_kept_note_gets_the_labels_of_its_duplicates(tmp_path):
    rows = [["text", "unit"], ["same note", "ENT"], ["other note", "ENT"], ["same note", "Surgery"]]
    assert len(build(tmp_path, path=write_csv(tmp_path / "n.csv", rows), columns={"specialty": "unit"})) == 2
    assert pq.read_table(tmp_path / "notes.parquet")["specialty"].to_pylist() == [["ENT", "Surgery"], ["ENT"]]


def test_text_copied_forward_stays_in_the_patients_earliest_note_only(tmp_path):
    copied = "has had a dry cough at night for {} days"
    rows = [
        ["a", "2020-02-01", f"{copied.format(10)}. Better."], ["a", "2020-01-01", f"{copied.format(10)}. New."],
        ["b", "2020-03-01", f"{copied.format(10)}."], ["a", "2020-04-01", f"{copied.format(30)}. Better."],
    ]  # fmt: skip
    path, kept = write_csv(tmp_path / "n.csv", [["patient", "date", "text"], *rows]), copied.format("<num>")
    assert build(tmp_path, path=path, columns={"date": "date"}) == ["better", f"{kept} new", kept, f"{kept} better"]


def test_phrases_are_learned_and_applied_to_queries(tmp_path):
    rng = np.random.default_rng(0)
    texts = [" ".join([*rng.choice([f"w{n}" for n in range(40)], 12), "atrial fibrillation of the"]) for _ in range(60)]
    words = {word for line in lines(tmp_path, texts, phrases=True) for word in line.split()}
    assert {word for word in words if "_" in word} == {"atrial_fibrillation"}
    assert clean_terms(["Atrial Fibrillation"], tmp_path) == [["atrial_fibrillation"]]


def test_a_term_list_joins_the_longest_match_and_merges_synonyms(tmp_path):
    rows = [
        ["Term", "Category", "Concept"],
        ["Heart attack", "disease", "myocardial infarction"],
        ["MI", "", "myocardial infarction"],
        ["chest pain", "symptom", ""],
        ["chest pain clinic", "", ""],
    ]
    terms = write_csv(tmp_path / "terms.csv", rows, delimiter=";")
    text = "Chest pain clinic: chest pain, heart attack, MI, myocardial infarction. Chest. Pain"
    assert lines(tmp_path, [text], terms=terms) == [
        "chest_pain_clinic chest_pain" + " myocardial_infarction" * 3 + " chest pain"
    ]
    assert read_json(tmp_path / "cleaning.json")["categories"] == {
        "myocardial_infarction": "disease",
        "chest_pain": "symptom",
    }


def test_nothing_is_learned_from_the_holdout(tmp_path):
    rows = [[f"p{n % 100}", f"own{n % 100}a own{n % 100}b seen visit{n}"] for n in range(300)]
    path = write_csv(tmp_path / "n.csv", [["patient", "text"], *rows])
    trained = " ".join(build(tmp_path, path=path, holdout=0.3, clean={"phrases": {"min_count": 3}}))
    notes = pq.read_table(tmp_path / "notes.parquet").to_pandas()
    held = set(notes.loc[notes["holdout"], "patient"])
    assert 15 < len(held) < 45 and notes["holdout"].sum() == 3 * len(held)
    learned, aside = trained + (tmp_path / "cleaning.json").read_text(), (tmp_path / "holdout/corpus.txt").read_text()
    for patient in range(100):
        assert (f"own{patient}a" in aside) == (f"p{patient}" in held) == (f"own{patient}a" not in learned)


def test_a_5_mb_note_loses_no_token(tmp_path):
    words = [f"w{n % 5000}x" for n in range(800_000)]
    assert lines(tmp_path, [" ".join(words)]) == [" ".join(words)]


@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("ab1 .\n-"), max_size=60), max_size=8)
)
def test_arrays_text_and_counts_agree_on_any_input(tmp_path, texts):
    (tmp_path / "n.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in [*texts, "one word"]))
    written = build(tmp_path, path=str(tmp_path / "n.jsonl"), clean={"context": "sentence"})
    corpus = TokenCorpus.load(tmp_path)
    assert [
        " ".join(corpus.words[token] for token in line) for line in np.split(corpus.tokens, corpus.offsets[1:-1])
    ] == written
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == Counter(" ".join(written).split())
    assert read_json(tmp_path / "counts.json")[-1][2] == len(corpus.tokens)


@given(st.text("aeiounñéüç ,.", max_size=40))
def test_composed_and_decomposed_accents_agree(text):
    assert clean(unicodedata.normalize("NFD", text)) == clean(text)


def test_batches_change_nothing(tmp_path, monkeypatch):
    path = write_clinic(tmp_path / "n.csv", 200)
    whole = build(tmp_path, path=path), read_json(tmp_path / "counts.json")
    monkeypatch.setattr("notevec.notes.read.BATCH_CHARACTERS", 1000)
    monkeypatch.setattr("notevec.corpus.tokenise._CACHE_LIMIT", 100)
    monkeypatch.setattr("notevec.corpus.build._WRITE_CHUNK", 77)
    assert (build(tmp_path, path=path), read_json(tmp_path / "counts.json")) == whole


def test_spanish_case_reports_keep_their_accents(tmp_path):
    build(tmp_path, path=sample_file("corpora/codiesp-es.jsonl.gz"))
    assert {"años", "exploración", "diagnóstico"} <= set(TokenCorpus.load(tmp_path).words[:200])


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        ([], {}, "empty after the step 'read'"),
        ([" "], {}, "empty after the step 'empty'"),
        (["no MI"], {"preset": "ethos"}, "empty after the step 'min_length'"),
        (["text"], {"sections": ["histroy"]}, "did you mean 'history'"),
        (["text"], {"lemmas": True, "language": "xx"}, "no lemmas for the language 'xx'"),
    ],
)
def test_an_impossible_corpus_names_its_cause(tmp_path, texts, settings, message):
    with pytest.raises(UserError, match=message):
        lines(tmp_path, texts, **settings)
