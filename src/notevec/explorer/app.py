"""The explorer's routes."""

import json
from collections.abc import Callable
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any, Literal

import pandas as pd
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from notevec.api.model import UnknownTerm
from notevec.api.study import Finished
from notevec.cohort.topics import Sample, read_concepts
from notevec.config.base import describe
from notevec.errors import UserError
from notevec.explorer import concepts, queries
from notevec.explorer.guard import Guard, refusal
from notevec.explorer.maps import word_map
from notevec.tables import read_table, table_text

OPEN_MODELS = 4
_STATIC = Path(__file__).with_name("static")
_TOOLS = {
    "nearest": queries.Nearest,
    "analogy": queries.Analogy,
    "similarity": queries.Similarity,
    "complete": queries.Completion,
}


class MapQuery(queries.Query):
    projection: Literal["umap", "pca"] = "umap"


class StartQuery(queries.Query):
    saved: str = ""  # a file's name; without one, the k-means groups


def _records(table: pd.DataFrame) -> Any:
    return json.loads(table.to_json(orient="records", double_precision=4))


def _one_at_a_time(function: Callable[..., Any], kept: int) -> Callable[..., Any]:
    """So that many clients who ask for one thing make it once."""
    cached, lock = lru_cache(kept)(function), Lock()

    def call(*arguments: Any) -> Any:
        with lock:
            return cached(*arguments)

    return call


def _section_files(study: Finished) -> dict[str, dict[str, Path]]:
    """Each view's tables, with every word."""
    layout = study.layout
    whole = layout.figure("segments-map", shared=False)
    views = {
        "segments": {
            "points": whole if whole.exists() else layout.figure("segments-map"),
            "clusters": layout.table("clusters", shared=False),
        },
        "codes": {"points": layout.figure("codes-disc")},
        "screening": {"points": layout.work / "records" / "map.csv"},
    }
    return {
        name: own
        for name, own in views.items()
        if name in study.index["sections"] and all(map(Path.exists, own.values()))
    }


def _add_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    def _mistake(_: Request, error: UserError) -> Response:
        near = {"term": error.term, "suggestions": error.suggestions} if isinstance(error, UnknownTerm) else {}
        return JSONResponse({"error": str(error), **near}, 400)

    @app.exception_handler(RequestValidationError)
    def _malformed(_: Request, error: RequestValidationError) -> Response:
        if error.errors()[0]["type"] == "json_invalid":
            return refusal(400, "the query is not valid JSON")
        return refusal(400, describe(error).removeprefix("body.").replace("; add it to the study file", ""))  # type: ignore[arg-type]


def _add_concepts(app: FastAPI, study: Finished, model_of: Callable[..., Any]) -> None:
    sample_of = _one_at_a_time(lambda corpus: Sample.load(study.layout.corpus(corpus)), 2)

    def corpus_of(query: queries.Query) -> str:
        if not (corpus := study.models[study.find(query.model)]["corpus"]):
            raise UserError("a pretrained model has no notes to fit topics to; choose one of the grid")
        return str(corpus)

    @app.post("/api/concepts")
    def _start(query: StartQuery) -> Any:
        corpus, saved = corpus_of(query), {path.name: path for path in concepts.saved_files(study.layout.concepts)}
        if query.saved and query.saved not in saved:
            raise UserError("there is no saved file of that name")
        groups = concepts.starting_concepts(model_of(query.model), sample_of(corpus))
        shown = read_concepts(saved[query.saved], study.layout.corpus(corpus)) if query.saved else groups
        return {
            "concepts": shown,
            "saved": list(saved),
            "before": [topic._asdict() for topic in sample_of(corpus).topics(groups)],
        }

    @app.post("/api/topics")
    def _topics(query: concepts.Refinement) -> Any:
        return [topic._asdict() for topic in sample_of(corpus_of(query)).topics(query.concepts)]

    @app.post("/api/save")
    def _save(query: concepts.Refinement) -> Any:
        path = concepts.save_concepts(query.concepts, study.layout.concepts)
        return {"name": path.name, "path": f"work/{study.index['name']}/{path.relative_to(study.layout.work)}"}


def make_app(study: Finished, token: str) -> FastAPI:
    """Models are opened when first asked for, and only the last few stay open."""
    app = FastAPI(openapi_url=None)
    app.middleware("http")(Guard(token))
    model_of = _one_at_a_time(study.open, OPEN_MODELS)
    sections, cache = _section_files(study), study.layout.work / "explorer"
    map_of = _one_at_a_time(lambda name, method: word_map(model_of(name), study.folder(name), method, cache), 2)
    _add_errors(app)
    _add_concepts(app, study, model_of)

    answering = Lock()

    def add_tool(name: str, kind: Any) -> None:
        @app.post(f"/api/{name}")
        def _ask(query: kind) -> Any:
            model = model_of(query.model)
            with answering:  # BLAS already uses every core, and its threads would fight those of another query
                table = query.answer(model)
            return {"rows": _records(table), "csv": table_text(table), "remark": query.remark(model)}

    for name, kind in _TOOLS.items():
        add_tool(name, kind)

    @app.get("/api/study")
    def _study() -> Any:
        titles = {"": "pretrained"} | {name: corpus["title"] for name, corpus in study.index["corpora"].items()}
        board = study.table("leaderboard") if study.models else pd.DataFrame({"corpus": []})
        return {
            "name": study.index["name"],
            "models": _records(board.assign(corpus=board["corpus"].map(titles))),
            "sections": list(sections),
        }

    @app.post("/api/model")
    def _model(query: queries.Query) -> Any:
        model = model_of(query.model)
        return {
            "parameters": model.description["parameters"] | {"words": len(model)},
            "scores": _records(study.headline_scores(model.name)),
        }

    @app.post("/api/map")
    def _map(query: MapQuery) -> Response:
        return JSONResponse(map_of(study.find(query.model), query.projection))

    @app.get("/api/section/{name}")
    def _section(name: str) -> Any:
        if name not in sections:
            raise UserError("the study has no such section")
        return {
            part: _records(read_table(path).drop(columns="owner", errors="ignore"))
            for part, path in sections[name].items()
        }

    @app.get("/plotly.js")
    def _plotly() -> Response:
        return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), media_type="text/javascript")

    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    return app
