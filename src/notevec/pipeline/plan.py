"""A study as jobs: for each rule of the workflow, a method that gives its function and arguments."""

from collections.abc import Iterator
from pathlib import Path

from notevec.config.corpus import SYNTHETIC, Source
from notevec.config.study import Study
from notevec.evaluate.labels import corpus_title
from notevec.files import short_hash
from notevec.layout import Layout
from notevec.notes.files import EXCEL, format_of
from notevec.pipeline.inputs import InputHashes
from notevec.pipeline.inventory import BenchmarkFile, Inventory, check_engines
from notevec.pipeline.job import Job
from notevec.pipeline.workspace import prepare_work

CHARTS = ("leaderboard", "comparison", "effects", "grid", "coverage", "loss", "cleaning")
PAPER_TABLES = ("leaderboard", "benchmarks", "overlap", "stability")


class Plan:
    def __init__(self, study: Study, layout: Layout | None = None) -> None:
        self.study, self.models, self.seeds = study, study.models, sorted(study.seeds)
        self.layout = layout or Layout(study.name)
        prepare_work(self.layout)
        self.inventory = Inventory(study, InputHashes(self.layout.work / "input-hashes.json"))
        check_engines(self.inventory)
        self.corpora = sorted(study.corpora)
        self.trained_corpora = sorted({model.corpus for model in self.models.values()})
        self.private = [name for name in self.corpora if not study.corpora[name].public]
        self.references = sorted(study.references)
        self.public_references = [name for name, own in study.references.items() if own.public or own.dataset]
        self.of_codes = [name for name in self.corpora if study.corpora[name].kind == "codes"]
        worded = [name for name in self.trained_corpora if name not in self.of_codes]
        self.mapped = [name for name in worded if name in (study.figures.maps.corpora or [name])]
        self.style = study.figures.style
        self.starts = {name: start for name in self.models if (start := study.start_of(name))}
        pretrained = [name for name in self.references if not study.references[name].dataset]
        worded_models = [name for name, model in self.models.items() if model.corpus in worded]
        self.classifying = [*worded_models, *pretrained] if study.classification else []

    def sealed_outputs(self) -> Iterator[Path]:
        """One in each folder that a job seals."""
        yield from (self.layout.corpus(name) / "tokens.npy" for name in self.corpora)
        yield from (
            folder / "vectors.npy" for name in [*self.models, *self.references] for folder in self.folders_of(name)
        )

    def title(self, corpus: str) -> str:
        return corpus_title(corpus, synthetic=SYNTHETIC in self.study.corpora[corpus].dataset)

    @property
    def needs_extras(self) -> bool:
        corpora, models = self.inventory.sources, [model.settings for model in self.models.values()]
        return (
            any(
                corpus.sql or any(format_of(path) in EXCEL for path in self.inventory.source_files(corpus))
                for corpus in corpora
            )
            or any(model.method == "dependency" or model.engine not in ("native", "gensim") for model in models)
            or any(format_of(path) in EXCEL for path in self.inventory.record_files + self.inventory.mark_files)
            or "minilm" in self.inventory.datasets
        )

    # Notes and corpora

    def source_of(self, corpus: str) -> str:
        """Corpora with one source share one table of notes. A file counts by its content, so it may be moved."""
        source = self.study.corpora[corpus].source.model_dump(
            exclude={"path": True, "join": {"__all__": {"path"}}, "code_table": {"path"}}
        )
        text_columns = self.study.corpora[corpus].columns.text_columns  # their order is lost in sorted JSON
        contents = [
            content for name, content in self.inventory.of(f"corpus {corpus}").items() if not name.endswith(" terms")
        ]
        return short_hash([source, text_columns, contents])

    def dataset_files(self, source: Source) -> dict[str, list[str]]:
        return {name: [str(path) for path in self.inventory.datasets[name].paths] for name in source.dataset}

    def notes(self, source: str) -> Job:
        corpus = next(self.study.corpora[name] for name in self.corpora if self.source_of(name) == source)
        files = self.dataset_files(corpus)
        arguments = {"source": corpus.source, "dataset_files": files, "output": self.layout.notes(source)}
        return Job("notevec.notes.read:read_notes", arguments, source)

    def corpus(self, corpus: str) -> Job:
        settings = self.study.corpora[corpus]
        notes, folder = self.layout.notes(self.source_of(corpus)), self.layout.corpus(corpus)
        arguments = {"name": corpus, "notes": notes, "folder": folder}
        cleaning = settings.clean.model_dump(exclude={"terms", "preset"})
        terms = self.inventory.contents.get(f"corpus {corpus} terms")
        decisive = [self.source_of(corpus), cleaning, settings.holdout, terms]
        if settings.kind == "text":
            arguments |= {"settings": settings.clean, "holdout": settings.holdout}
            return Job("notevec.corpus.build:build_corpus", arguments, decisive, seals=folder)
        decisive += [settings.code_system, settings.window_days, settings.step_days]
        decisive += [self.inventory.of(f"hierarchy {corpus}")]
        return Job("notevec.corpus.events:build_events", arguments | {"settings": settings}, decisive, seals=folder)

    def corpus_table(self) -> Job:
        return Job("notevec.evaluate.inventory:write_corpus_table", {"layout": self.layout, "corpora": self.corpora})

    def shareable(self, corpus: str) -> Job:
        privacy, inventory = self.study.privacy, self.inventory
        public = {name: file for name, file in inventory.benchmarks.items() if name in inventory.datasets}
        words = privacy.approved_words
        arguments = {
            "corpus_folder": self.layout.corpus(corpus),
            "benchmarks": public,
            "output": self.layout.shareable(corpus),
        }
        arguments |= {
            "approved": Path(words).expanduser() if isinstance(words, str) else words,
            "min_patients": privacy.min_patients,
        }
        return Job(
            "notevec.evaluate.privacy:find_shareable",
            arguments,
            [sorted(public), privacy, inventory.of("approved")],
        )

    # Training

    def _trainer(self, model: str) -> str:
        settings = self.models[model].settings
        module = settings.method if settings.engine == "native" else f"{settings.engine}_engine"
        return f"notevec.train.{module.replace('-', '_')}"

    def cooccurrence(self, corpus: str, window: str, min_count: str, weighting: str) -> Job:
        arguments = {
            "corpus_folder": self.layout.corpus(corpus),
            "window": int(window),
            "min_count": int(min_count),
            "weighting": weighting,
        }
        return Job(
            "notevec.train.cooccurrence:write_cooccurrences",
            arguments | {"output": self.layout.cooccurrence(corpus, window, min_count, weighting)},
        )

    def parsing(self, corpus: str) -> Job:
        arguments = {"corpus_folder": self.layout.corpus(corpus), "parser": self.study.corpora[corpus].parser}
        return Job("notevec.corpus.parse:parse_corpus", arguments | {"output": self.layout.parse(corpus)})

    def glove_python_options(self, model: str, seed: str) -> list[str]:
        settings = self.models[model].settings.model_dump(exclude={"method", "engine", "weighting", "threads"}) | {
            "seed": seed
        }
        return [
            str(self.layout.corpus(self.models[model].corpus)),
            *(f"--{name}={value}" for name, value in settings.items()),
        ]

    def prepared_for(self, model: str, seed: str) -> Path | None:
        settings = self.models[model].settings.model_dump()
        if settings["engine"] == "glove-python":
            return self.layout.foreign_vectors(model, seed)
        if settings["method"] == "supervised":
            return self.layout.labelled
        return next((job.arguments["output"] for job in self.preparing(model)), None)

    def preparing(self, model: str) -> Iterator[Job]:
        """The step that a native model shares with others, if it has one."""
        corpus, settings = self.models[model].corpus, self.models[model].settings.model_dump()
        if settings["method"] in ("glove", "ppmi-svd") or settings.get("edges") == "cooccurrence":
            yield self.cooccurrence(
                corpus, settings["window"], settings["min_count"], settings.get("weighting", "distance")
            )
        elif settings["method"] == "dependency":
            yield self.parsing(corpus)

    def start_for(self, model: str, seed: str) -> Path | None:
        return self.layout.model(self.starts[model], seed) / "vectors.npy" if model in self.starts else None

    def training_inputs(self, model: str, seed: str) -> list[Path]:
        tokens = self.layout.corpus(self.models[model].corpus) / "tokens.npy"
        return list(filter(None, [tokens, self.prepared_for(model, seed), self.start_for(model, seed)]))

    def training(self, model: str, seed: str) -> Job:
        arguments = {
            "trainer": self._trainer(model),
            "corpus_folder": self.layout.corpus(self.models[model].corpus),
        }
        arguments |= {
            "prepared": self.prepared_for(model, seed),
            "start": self.start_for(model, seed),
            "settings": self.models[model].settings,
            "seed": int(seed),
        }
        return Job(
            "notevec.train.job:train_model",
            arguments | {"folder": self.layout.model(model, seed)},
            also_uses=(self._trainer(model),),
            seals=self.layout.model(model, seed),
        )

    def model_tables(self) -> Job:
        return Job(
            "notevec.evaluate.inventory:write_model_tables",
            {"layout": self.layout, "models": self.models, "seeds": self.seeds, "references": self.references},
        )

    # Scoring

    def _benchmarks(self, suiting: str) -> tuple[dict[str, BenchmarkFile], object]:
        """Those for a kind of corpus, and what of them decides a result."""
        suited = [choice.name for choice in self.study.benchmarks if suiting in choice.suits]
        files = {name: file for name, file in self.inventory.benchmarks.items() if name in suited}
        return files, [
            (name, kind, columns, self.inventory.of(f"benchmark {name}"))
            for name, (kind, _, columns, _) in files.items()
        ]

    def items(self, corpus: str) -> Job:
        settings = self.study.corpora[corpus]
        benchmarks, decisive = self._benchmarks(settings.kind)
        arguments = {"benchmarks": benchmarks, "corpus_folder": self.layout.corpus(corpus)}
        return Job(
            "notevec.evaluate.prepare:prepare_benchmarks", arguments | {"output": self.layout.items(corpus)}, decisive
        )

    def reference(self, reference: str) -> Job:
        settings, inventory = self.study.references[reference], self.inventory
        sections = {"neighbours": self.study.neighbours, "ratings": self.study.ratings}
        lists = {
            (name, part): getattr(section, part, [])
            for name, section in sections.items()
            for part in ("terms", "pairs")
        }
        arguments = {
            "settings": settings,
            "files": inventory.reference_files(settings),
            "benchmarks": self._benchmarks("text")[0],
        }
        arguments |= {"terms": [lists[name, "terms"] for name in sections], "pairs": lists["neighbours", "pairs"]}
        decisive = [settings.model_dump(exclude={"path", "public"}), self._benchmarks("text")[1], list(lists.values())]
        decisive += [inventory.of(part) for part in (f"reference {reference}", *sections)]
        arguments |= {"folder": self.layout.reference(reference), "items": self.items_of(reference)}
        return Job(
            "notevec.evaluate.references:import_reference", arguments, decisive, seals=self.layout.reference(reference)
        )

    def folders_of(self, model: str) -> list[Path]:
        is_reference = model in self.references
        return (
            [self.layout.reference(model)] if is_reference else [self.layout.model(model, seed) for seed in self.seeds]
        )

    def items_of(self, model: str) -> Path:
        is_reference = model in self.references
        return (
            self.layout.reference(model) / "items.json"
            if is_reference
            else self.layout.items(self.models[model].corpus)
        )

    def scoring(self, model: str) -> Job:
        arguments = {
            "folders": self.folders_of(model),
            "items": self.items_of(model),
            "output": self.layout.item_scores(model),
        }
        return Job("notevec.evaluate.score:score_model", arguments)

    def classifier(self, model: str) -> Job:
        own = self.layout.corpus(self.models[model].corpus) if model in self.models else self.layout.reference(model)
        is_same = own == self.layout.corpus(self.study.corpus_of("classification"))
        arguments = {
            "labelled": self.layout.labelled,
            "folders": self.folders_of(model),
            "cleaning": None if is_same else own,
        }
        return Job(
            "notevec.classify.scoring:classify_with_model", arguments | {"output": self.layout.classified(model)}
        )

    def neighbours(self) -> Job:
        arguments: dict[str, object] = {"layout": self.layout, "settings": self.study.neighbours, "seed": self.seeds[0]}
        private = [name for name in self.references if name not in self.public_references]
        arguments |= {"private": self.private + private, "references": self.references}
        return Job(
            "notevec.report.neighbours:write_neighbours", arguments, [arguments, self.inventory.of("neighbours")]
        )

    def ratings(self) -> Job:
        arguments = {"layout": self.layout, "settings": self.study.ratings, "seed": self.seeds[0]}
        return Job("notevec.evaluate.ratings:rate_neighbours", arguments, [arguments, self.inventory.of("ratings")])

    def comparison(self) -> Job:
        arguments = {
            "layout": self.layout,
            "models": self.models,
            "seeds": self.seeds,
            "not_fetched": self.inventory.not_fetched,
        }
        arguments |= {"references": self.references, "of_codes": self.of_codes}
        ranked = [choice.name for choice in self.study.benchmarks if choice.rank]
        ranked += ["classification"] * bool(self.study.classification and self.study.classification.rank)
        arguments |= {"ranked": ranked, "classifying": self.classifying}
        arguments["synthetic"] = [name for name in self.corpora if SYNTHETIC in self.study.corpora[name].dataset]
        return Job("notevec.evaluate.compare:compare_models", arguments)

    def index(self) -> Job:
        study, datasets = self.study, self.inventory.datasets
        corpora = {
            name: {"title": self.title(name), "public": corpus.public, "source": self.source_of(name)}
            | {"credits": [f"{datasets[own].credit} ({datasets[own].licence})" for own in corpus.dataset]}
            for name, corpus in study.corpora.items()
        }
        facts = {"name": study.name, "seeds": self.seeds, "corpora": corpora, "sections": list(study.sections)}
        privacy = {"min_patients": study.privacy.min_patients, "public_references": self.public_references}
        return Job(
            "notevec.report.index:write_index", {"layout": self.layout, "facts": facts | privacy, "ids": study.ids}
        )

    def paper_tables(self) -> Job:
        return Job("notevec.report.tables:write_paper_tables", {"results": self.layout.results})

    # Figures and the report

    def _maps(self, projection: str) -> Iterator[tuple[str, Path | None, Path]]:
        for corpus in self.mapped:
            name, is_private = f"map-{corpus}-{projection}", corpus in self.private
            yield corpus, self.layout.shareable(corpus) if is_private else None, self.layout.figure(name)
            if is_private:
                yield corpus, None, self.layout.figure(name, shared=False)

    def map_data(self, projection: str) -> list[Path]:
        return [path for _, _, path in self._maps(projection)]

    def pictures(self, data: list[Path]) -> list[Path]:
        """What is drawn from some figures' data: captions and pictures."""
        return [path.with_suffix(f".{suffix}") for path in data for suffix in ("txt", *self.style.formats)]

    def projection(self, projection: str) -> Job:
        content = self.study.figures.maps.model_copy(update={"projections": [], "corpora": []})
        arguments = {"layout": self.layout, "method": projection, "content": content, "seed": self.seeds[0]}
        arguments["maps"] = list(self._maps(projection))
        return Job("notevec.evaluate.wordmap:write_maps", arguments, [arguments, self.inventory.of("maps")])

    def maps(self, projection: str) -> Job:
        return Job("notevec.figures.maps:draw_maps", {"data_files": self.map_data(projection), "style": self.style})

    def charts(self) -> Job:
        return Job("notevec.figures.charts:draw_charts", {"results": self.layout.results, "style": self.style})

    def provenance(self) -> Job:
        credits = {
            name: {"credit": dataset.credit, "licence": dataset.licence}
            for name, dataset in self.inventory.datasets.items()
        }
        models = {name: model.settings.model_dump() for name, model in self.models.items()}
        study = self.study.model_dump(mode="json", exclude={"grid"}) | {"models": models}
        arguments = {
            "layout": self.layout,
            "study": study,
            "inputs": self.inventory.contents,
            "credits": credits,
        }
        return Job("notevec.report.provenance:write_provenance", arguments)

    def report(self) -> Job:
        maps = [f"map-{corpus}-{name}" for corpus in self.mapped for name in self.study.figures.maps.projections]
        arguments = {
            "results": self.layout.results,
            "figures": [*CHARTS, *maps] if self.models else [],
            "style": self.style,
            "private": self.private,
        }
        arguments["sections"] = ["neighbours", "similarities"] * bool(self.study.neighbours) + ["ratings"] * bool(
            self.study.ratings
        )
        arguments["parts"] = list(self.study.sections)
        return Job("notevec.report.page:write_report", arguments)
