import hashlib
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import mean

import pytest
import simple_icd_10_cm as icd
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from notevec.datasets.clinic.facts import load_conditions, siblings_of
from notevec.datasets.clinic.generate import generate_visits

CONDITIONS = load_conditions()
NEGATED = re.compile(r"\b(?:no|denies|negative for)\b[^.]*", re.IGNORECASE)


@pytest.fixture(scope="module")
def visits():
    return list(generate_visits(visits=3000, seed=1))


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def grouped(visits, field):
    groups = defaultdict(list)
    for visit in visits:
        groups[getattr(visit, field)].append(visit)
    return list(groups.values())


def share(visits, pattern):
    return mean(bool(re.search(pattern, visit.text)) for visit in visits)


def rand_index(features, visits):
    truth = [visit.condition for visit in visits]
    return adjusted_rand_score(truth, KMeans(len(set(truth)), n_init=3, random_state=0).fit_predict(features))


def raw_rand_index(visits):
    return rand_index(TfidfVectorizer().fit_transform(visit.text for visit in visits), visits)


def affirmed_rand_index(visits):
    texts = [NEGATED.sub("", f"{visit.history} {visit.examination}") for visit in visits]
    weights = TfidfVectorizer(token_pattern=r"[a-z]{2,}", stop_words="english").fit_transform(texts)
    return rand_index(normalize(TruncatedSVD(20, random_state=0).fit_transform(weights)), visits)


@pytest.mark.parametrize("size", [0, 1, 137])
def test_a_clinic_is_the_exact_start_of_a_larger_one(visits, size):
    assert list(generate_visits(visits=size, seed=1)) == visits[:size]


def test_a_negative_size_is_refused():
    with pytest.raises(ValueError, match="0 or more"):
        generate_visits(visits=-1, seed=1)


def test_visits_stream(visits):
    assert next(generate_visits(visits=10**12, seed=1)) == visits[0]


@pytest.mark.parametrize("seed", [2, -1])
def test_another_seed_gives_other_visits(visits, seed):
    assert list(generate_visits(visits=5, seed=seed)) != visits[:5]


def test_a_seed_gives_the_recorded_visits(visits):
    # Changes with any edit to the facts or the wording, and must not change with the Python version.
    assert hashlib.sha256(repr(visits).encode()).hexdigest()[:16] == "0bb156c36230d771"


def test_the_hash_seed_changes_nothing(visits):
    code = f"from {generate_visits.__module__} import *; print(list(generate_visits(visits=200, seed=1)))"
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == repr(visits[:200])


def test_ids_are_unique(visits):
    assert len({visit.id for visit in visits}) == len(visits)


def test_forty_conditions_appear_in_eight_specialties(visits):
    assert (len(grouped(visits, "condition")), len(grouped(visits, "specialty"))) == (40, 8)


def test_codes_are_valid():
    assert [each.code for each in CONDITIONS.values() if not icd.is_valid_item(each.code)] == []


def test_the_primary_code_comes_first_and_once(visits):
    for visit in visits:
        assert visit.codes[0] == CONDITIONS[visit.condition].code not in visit.codes[1:]


def test_every_condition_shares_a_symptom():
    uses = Counter(symptom for each in CONDITIONS.values() for symptom in each.symptoms)
    assert all(any(uses[symptom] > 1 for symptom in each.symptoms) for each in CONDITIONS.values())


def test_sections_stand_under_known_headings(visits):
    layout = re.compile(
        r"(?:history|hpi|history of present illness|subjective):\s(.+)\n\n"
        r"(?:(?:physical )?exam(?:ination)?|objective):\s(.+)\n\n"
        r"(?:plan|recommendations|treatment plan):\s(.+)",
        re.IGNORECASE | re.DOTALL,
    )
    for visit in visits:
        assert layout.fullmatch(visit.text).groups() == (visit.history, visit.examination, visit.plan)


@pytest.mark.parametrize("trace", [lambda v: "L20.9" in v.codes, lambda v: "atopic" in v.history.lower()])
def test_related_conditions_leave_traces(visits, trace):
    asthma = [visit for visit in visits if visit.condition == "asthma"]
    assert mean(map(trace, asthma)) > 3 * mean(map(trace, visits))


def test_chronic_conditions_recur_and_acute_ones_do_not(visits):
    recurs = {True: [], False: []}
    for patient in grouped(visits, "patient"):
        for earlier, later in pairwise(patient):
            recurs[CONDITIONS[earlier.condition].chronic].append(earlier.condition == later.condition)
    assert mean(recurs[True]) > 0.5 > 0.1 > mean(recurs[False])


def test_patients_return_over_years(visits):
    spans = [int(patient[-1].date[:4]) - int(patient[0].date[:4]) for patient in grouped(visits, "patient")]
    assert mean(span >= 2 for span in spans) > 0.2


def test_symptoms_of_sibling_conditions_are_denied(visits):
    def denies_a_sibling(visit):
        denied = " ".join(NEGATED.findall(visit.history)).lower()
        return any(symptom in denied for other in siblings_of(visit.condition) for symptom in other.symptoms)

    assert mean(map(denies_a_sibling, visits)) > 0.7


@pytest.mark.parametrize("habit", [r"\A[^a-z]{30}", r"\n1\. ", r"\bbid\b", "Favourite", "tiredness", "___"])
def test_a_habit_belongs_to_some_doctors_only(visits, habit):
    shares = [share(notes, habit) for notes in grouped(visits, "doctor")]
    assert max(shares) > 0.05
    assert shares.count(0) >= 8


@pytest.mark.parametrize(
    "pattern", [r"\[\*\*Name \d+\*\*\]", r"\[\*\*21\d\d-\d+-\d+\*\*\]", r"\d+ mg\b", r"\d{3}/\d{2}"]
)
def test_placeholders_and_numbers_are_common(visits, pattern):
    assert share(visits, pattern) > 0.1


def test_text_is_copied_forward(visits):
    def copied(earlier, later):
        return earlier.date < later.date and ". ".join(earlier.history.split(". ")[1:4]) in later.history

    assert mean(copied(*pair) for patient in grouped(visits, "patient") for pair in pairwise(patient)) > 0.1


def test_a_few_notes_are_duplicates(visits):
    assert 0.97 < len({visit.text for visit in visits}) / len(visits) < 0.998


def test_plans_follow_the_condition(visits):
    def prescribes(visit, condition):
        return any(drug in visit.plan.lower() for drug in condition.drugs)

    assert mean(prescribes(visit, CONDITIONS[visit.condition]) for visit in visits) > 0.9
    assert mean(prescribes(visit, siblings_of(visit.condition)[0]) for visit in visits) < 0.2


def test_notes_have_a_realistic_length(visits):
    assert 100 < mean(len(re.findall(r"\w+", visit.text)) for visit in visits) < 150


def test_the_vocabulary_is_wide(visits):
    assert len({word for visit in visits for word in re.findall("[a-z]+", visit.text.lower())}) > 1300


def test_raw_text_does_not_give_the_conditions_away(visits):
    assert raw_rand_index(visits) < 0.9
    assert mean(map(raw_rand_index, grouped(visits, "specialty"))) < 0.9


def test_affirmed_history_and_examination_reveal_the_conditions(visits):
    assert mean(map(affirmed_rand_index, grouped(visits, "specialty"))) > 0.7
