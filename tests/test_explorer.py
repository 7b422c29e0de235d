"""The explorer as `notevec explore` serves it, in a real browser."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from helpers import run_here, value, write_csv
from playwright.sync_api import expect, sync_playwright

import notevec
from notevec.api.study import Finished
from notevec.explorer.app import OPEN_MODELS, make_app

MARKUP = "<img/src=x/onerror=alert(1)>"
STUDY = {
    "name": "s",
    "corpora": {
        "notes": {"dataset": "synthetic-clinic", "visits": 1500},
        "codes": {"dataset": "synthetic-clinic", "visits": 1500, "kind": "codes"},
    },
    "grid": [
        {"id": "plain", "method": "word2vec", "vector_size": 32, "corpora": "notes"},
        {"method": "random", "vector_size": [2, 3, 4, 5], "corpora": "notes"},
        {"id": "disc", "method": "poincare"},
    ],
    "references": {"ready": {"path": "ready.txt"}},
    "seeds": 1,
    "benchmarks": ["simlex999", "clinical-analogy"],
    "segments": {"model": "plain", "clusters": 5, "method": "kmeans", "maps": 1},
    "codes": {},
    "screening": {"records": "records.csv", "projection": "pca"},
}


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "notevec", "explore", "work/s", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    (folder / "ready.txt").write_text(f"4 2\ngout 1 0\n{MARKUP} 1 0.1\n=cmd() 1 0.2\nasthma 0 1\n")
    write_csv(
        folder / "records.csv", [["title"], *([f"{MARKUP} trial of drug{at % 4} number {at}"] for at in range(40))]
    )
    run_here(folder, STUDY, scored=True)
    return folder


@pytest.fixture(scope="module")
def url(folder):
    with serving(folder) as url:
        yield url


@pytest.fixture(scope="module")
def model(folder):
    return notevec.load(folder / "work/s", "plain")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def page(browser, url, model):
    """After each test, there has been no console error, no dialog and no request to anywhere else."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda request: (
            urlsplit(url).netloc in request.url or request.url.startswith("data:") or faults.append(request.url)
        ),
    )
    page.goto(f"{url}#model={model.name}")
    assert "token" not in page.url
    yield page
    assert faults == []
    page.close()


def ask(page, view, **fields):
    page.get_by_role("link", name=view, exact=True).click()
    expect(page.locator("nav [aria-current]")).to_have_text(view)
    for name, text in fields.items():
        page.locator(f"[name={name}]").fill(text)
    if fields:
        page.locator("button.main").click()


def first_column(page, card=0):
    return page.locator(".card").nth(card).locator("td:first-child")


def downloaded(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=kind).last.click()
    return download.value.path()


def test_nearest_words_with_their_link_and_files(page, model):
    ask(page, "Nearest words", positive="Chest pain, wheeze", negative="fever", count="4")
    expected = [own.word for own in model.neighbours(["chest pain", "wheeze"], "fever", count=4)]
    expect(first_column(page)).to_have_text(expected)
    page.reload()
    expect(first_column(page)).to_have_text(expected)
    assert pd.read_csv(downloaded(page, "CSV"))["word"].tolist() == expected
    assert [row["word"] for row in json.loads(downloaded(page, "JSON").read_text())["results"]] == expected


def test_a_pretrained_model_stands_beside_another_and_its_words_stay_text(page):
    ask(page, "Nearest words", positive="gout")
    expect(first_column(page)).to_have_count(10)
    page.select_option("[name=second]", "ready")
    expect(first_column(page, 1)).to_have_text([MARKUP, "=cmd()", "asthma"])
    assert page.locator("main img").count() == 0 and "'=cmd()" in downloaded(page, "CSV").read_text()


def test_completion_and_near_spellings(page):
    page.locator("[name=positive]").press_sequentially("gout, whe")
    expect(page.locator("#positive-choices option[value='gout, wheeze']")).to_have_count(1)
    ask(page, "Nearest words", positive="Astma")
    page.get_by_role("alert").get_by_role("link", name="asthma").click()
    expect(page.locator("[name=positive]")).to_have_value("asthma")
    expect(first_column(page)).to_have_count(10)
    ask(page, "Nearest words", positive=f"{MARKUP} " * 9)
    expect(page.get_by_role("alert")).to_contain_text("at most 200 characters")


def test_similarity_says_how_much_was_known(page, model):
    ask(page, "Similarity", one="Wheeze and xqzzy.", other="asthma, cough")
    expected = [f"{model.similarity('wheeze and', 'asthma cough'):.4g}", "2 of 3 words", "xqzzy", "2 of 2 words"]
    expect(page.locator("td:last-child")).to_have_text(expected)


def test_analogy(page, model):
    ask(page, "Analogy", a="gout")
    expect(page.get_by_role("alert")).to_have_text("Fill in every field.")
    ask(page, "Analogy", a="gout", b="allopurinol", c="asthma")
    expect(first_column(page)).to_have_text(
        [own.word for own in model.analogy("gout", "allopurinol", "asthma", count=10)]
    )


def test_the_map_finds_a_word_marks_its_neighbours_and_zooms(page, model):
    page.goto(f"{page.url}&view=map&projection=pca")
    expect(page.get_by_text("Distortion: trustworthiness")).to_be_visible(timeout=60_000)
    page.locator("[name=find]").fill("gout")
    page.locator("button.main").click()
    expect(page.locator(".annotation tspan", has_text="gout")).to_be_visible(timeout=30_000)
    marked, width = (
        "document.querySelector('.plot').data.at(-1).x.length",
        "(([a, b]) => b - a)(document.querySelector('.plot').layout.xaxis.range)",
    )
    before = page.evaluate(width)
    page.locator("[data-title='Zoom in']").dispatch_event("click")
    assert page.evaluate(marked) == 11 and page.evaluate(width) < before


def test_the_leaderboard_sorts_and_leads_to_each_model(page):
    ask(page, "Leaderboard")
    for _ in range(2):
        page.get_by_role("button", name="Model").click()
    expect(page.locator("tbody a").first).to_have_text("word2vec skip-gram, 32-d")
    page.locator("tbody a").first.click()
    expect(page.get_by_role("cell", name="simlex999")).to_be_visible()


@pytest.mark.parametrize(("view", "points"), [("Segments", 100), ("Poincaré disc", 39), ("Screening", 39)])
def test_a_section_has_its_map(page, view, points):
    ask(page, view)
    expect(page.locator(".plot .scatterlayer .point").nth(points)).to_be_attached(timeout=30_000)
    if view == "Screening":
        page.select_option("[name=dimensions]", "3")
        expect(page.locator(".plot .gl-container canvas").first).to_be_attached(timeout=30_000)


def test_refined_concepts_are_saved_and_a_rerun_reproduces_their_topics(page, folder):
    ask(page, "Concepts")
    before, after = (page.locator("#topics h2").nth(side) for side in (0, 1))
    expect(after).to_contain_text(before.inner_text(timeout=60_000).split(": ")[1])
    moved = page.locator(".concept .words button").all_inner_texts()[:3]
    page.get_by_role("button", name="New concept").click()
    page.locator(".concept input").last.fill(f"={MARKUP}")
    for word in moved:
        page.locator(".words").get_by_role("button", name=word, exact=True).click()
    page.get_by_role("button", name="Move here").last.click()
    expect(page.locator("#topics").get_by_role("row").filter(has_text=MARKUP)).to_contain_text(moved[0])
    for number in (1, 2):
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_contain_text(f"work/s/concepts/concepts-{number}.csv")
    saved = folder / "work/s/concepts/concepts-1.csv"
    content, again = (
        saved.read_bytes(),
        STUDY | {"name": "again", "grid": STUDY["grid"][0], "segments": False, "codes": False},
    )
    topics = run_here(folder, again | {"topics": {"concepts": str(saved)}})("topics")
    assert float(re.findall(r"-?[\d.]+", after.inner_text())[-1]) == pytest.approx(
        value(topics, "coherence", group="all")["value"], abs=6e-4
    )
    assert f"={MARKUP}" in set(topics["group"]) and saved.read_bytes() == content


@pytest.mark.parametrize("view", ["Nearest words", "Leaderboard", "Concepts"])
def test_a_phone_needs_no_sideways_scrolling(page, view):
    page.set_viewport_size({"width": 360, "height": 700})
    ask(page, view, **{"positive": "gout"} if view == "Nearest words" else {})
    expect(page.locator("td").first).to_be_attached(timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.fixture
def client(url):
    base, token = url.split("/?token=")
    with httpx.Client(
        base_url=base, headers={"Authorization": f"token {token}"}, trust_env=False, timeout=60
    ) as client:
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": "token wrong"},
        {"Authorization": ""},
        {"Host": "example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_it_needs_its_token_host_and_origin(client, headers):
    assert client.base_url.host == "127.0.0.1"
    for path in ("/", "/api/study", "/main.js"):
        assert (client.get(path).status_code, client.get(path, headers=headers).status_code) == (200, 403)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"model": "plain"}', "at least one term"),
        ('{"model": "plain", "positive": [" "]}', "at least 1 character"),
        ('{"model": "plain", "positive": ["..."]}', "does not know"),
        ('{"model": "plain", "positive": ["\\ud800"]}', "positive"),
        ('{"model": "plain", "positive": ["gout"], "count": 0}', "count: should be greater"),
        ('{"model": "../..", "positive": ["gout"]}', "has no model"),
        ('{"model": "disc", "negative": ["I10"]}', "cannot be subtracted"),
        ("{", "not valid JSON"),
        pytest.param("[" * 600_000, "over the limit", id="huge"),
    ],
)
def test_a_bad_query_gets_a_message(client, body, message):
    response = client.post("/api/nearest", content=body, headers={"Content-Type": "application/json"})
    assert response.is_client_error and message in response.json()["error"]


def test_twenty_clients_at_once_each_get_their_own_answer(client, model):
    words = model.words[100:140]
    with ThreadPoolExecutor(20) as pool:
        answers = pool.map(
            lambda word: client.post("/api/nearest", json={"model": "plain", "positive": [word.upper()]}).json(), words
        )
        assert [answer["rows"][0]["word"] for answer in answers] == [model.neighbours(word)[0].word for word in words]


def test_models_are_opened_when_asked_for_and_few_stay_open(folder, monkeypatch):
    study, opened, open_model = Finished.at(folder / "work/s"), [], Finished.open
    monkeypatch.setattr(Finished, "open", lambda self, name: opened.append(name) or open_model(self, name))
    client, names = (
        TestClient(make_app(study, "t"), "http://localhost", headers={"Authorization": "token t"}),
        list(study.models),
    )
    assert len(client.get("/api/study").json()["models"]) == len(names) > OPEN_MODELS and not opened
    for name in [*names, names[-1], names[0]]:
        assert client.post("/api/model", json={"model": name}).status_code == 200
    assert opened == [*names, names[0]]
