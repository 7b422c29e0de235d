"""The `notevec` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from notevec.errors import UserError, require_extra, without_home


def workflow_folder() -> Path:
    """The checkout's if we run from one, since an editable install holds stale copies."""
    package = Path(__file__).parent
    checkout = package.parents[1]
    return checkout if package.parent.name == "src" and (checkout / "Snakefile").exists() else package / "workflow"


def _study_file(name: str) -> Path:
    """A file, or else one of the studies that come with notevec."""
    bundled = workflow_folder() / "config" / f"{name}.yaml"
    return bundled if not Path(name).is_file() and bundled.is_file() else Path(name)


def _run(arguments: argparse.Namespace) -> None:
    from notevec.config.study import parse_study, read_study_file

    study, workflow = _study_file(arguments.study), workflow_folder()
    parse_study(read_study_file(study))
    # With `=`, Snakemake cannot take a target for a second file.
    files = [
        f"--snakefile={workflow / 'Snakefile'}",
        f"--workflow-profile={workflow / 'profiles/default'}",
        f"--configfile={study}",
    ]
    flags = list(arguments.flags)
    for at in range(1, len(flags)):
        if flags[at - 1 : at + 1] == ["--profile", "slurm"] and not Path("slurm").exists():
            require_extra("snakemake_executor_plugin_slurm", "slurm")
            flags[at] = str(workflow / "profiles/slurm")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *files, *flags])


def _fetch(arguments: argparse.Namespace) -> None:
    from notevec.datasets.catalogue import CATALOGUE, data_folder, find_dataset

    datasets = [find_dataset(name) for name in arguments.names] or [
        dataset for dataset in CATALOGUE.values() if dataset.downloads and dataset.kind != "encoder"
    ]
    if arguments.list:
        for dataset in CATALOGUE.values():
            print(
                f"{dataset.name:24}{'here' if dataset.fetched else 'to fetch':10}{dataset.credit}. Licence: "
                f"{dataset.licence}"
            )
        return
    from notevec.datasets.fetch import fetch

    for name in fetch(datasets, data_folder()):
        print(f"{name}: {CATALOGUE[name].credit}. Licence: {CATALOGUE[name].licence}")
    print(f"The data folder is {without_home(data_folder())}")


def _init(arguments: argparse.Namespace) -> None:
    from notevec.pipeline.starter import write_starter

    guesses = write_starter(arguments.notes, arguments.output)
    print(f"Wrote {arguments.output}, with these guesses:", *guesses, sep="\n  ")
    print(f"Next: notevec run {shlex.quote(str(arguments.output))}")


def _figures(arguments: argparse.Namespace) -> None:
    from notevec.report.redraw import redraw

    changes = {
        name: value
        for name in ("formats", "width", "font", "font_size", "palette", "dpi")
        if (value := getattr(arguments, name))
    }
    print(
        f"Drew {redraw(arguments.results, changes, arguments.output)} figures in "
        f"{arguments.output or arguments.results / 'figures'}"
    )


def _explore(arguments: argparse.Namespace) -> None:
    for module in ("fastapi", "uvicorn", "plotly"):
        require_extra(module, "explore")
    from notevec.api.study import Finished

    study = Finished.at(_study_file(arguments.study))
    from notevec.explorer.server import serve

    serve(study, arguments.port)


def _export(arguments: argparse.Namespace) -> None:
    from notevec.api.study import Finished
    from notevec.export.export import export

    study, choice = Finished.at(_study_file(arguments.study)), (arguments.model, arguments.seed)
    print(without_home(export(study, *choice, arguments.formats, arguments.output, all_words=arguments.all_words)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("notevec", description="Train and compare word embeddings on clinical notes.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="look at some notes and write a study file")
    init.add_argument("notes", help="a file, folder or glob")
    init.add_argument("-o", "--output", type=Path, default=Path("study.yaml"))
    init.set_defaults(action=_init)

    run = commands.add_parser("run", help="run a study in this folder")
    run.add_argument("study", nargs="?", help="a study file (default: study.yaml), or demo, open-notes or ethos")
    run.add_argument(
        "flags",
        nargs=argparse.REMAINDER,
        help="corpus, train, scores or figures; -c CORES; -n; any flag of Snakemake's",
    )
    run.set_defaults(action=_run)

    fetch = commands.add_parser("fetch", help="download public data into the data folder ($NOTEVEC_DATA)")
    fetch.add_argument("names", nargs="*", help="datasets and benchmarks (default: all but the encoder minilm)")
    fetch.add_argument("--list", action="store_true", help="show the catalogue, and download nothing")
    fetch.set_defaults(action=_fetch)

    figures = commands.add_parser("figures", help="draw the figures again from a results folder alone")
    figures.add_argument("results", type=Path, help="for example results/open-notes")
    figures.add_argument("-o", "--output", type=Path, help="a folder to draw in (default: in place)")
    figures.add_argument("--formats", nargs="+", choices=["png", "pdf", "svg"])
    figures.add_argument("--width", help="single, double, or millimetres")
    figures.add_argument("--font", choices=["sans", "serif"])
    figures.add_argument("--font-size", type=float)
    figures.add_argument("--palette", choices=["colour", "grey"])
    figures.add_argument("--dpi", type=int)
    figures.set_defaults(action=_figures)

    explore = commands.add_parser("explore", help="serve a finished study in the browser")
    explore.add_argument("--port", type=int, help="default: 8765, or else any that is free")
    explore.set_defaults(action=_explore)

    export = commands.add_parser("export", help="write a model for other tools, with its model card")
    formats = ["text", "binary", "glove", "parquet", "projector"]
    export.add_argument("--model", help="a model's name, a block's id or a corpus (default: the best)")
    export.add_argument("--seed", type=int, help="default: the first")
    export.add_argument("--formats", nargs="+", choices=formats, default=formats, help="text and binary are word2vec's")
    export.add_argument("-o", "--output", type=Path, help="a new folder (default: export/MODEL)")
    export.add_argument("--all-words", action="store_true", help="keep a private corpus's rare words and names")
    export.set_defaults(action=_export)
    for command in (explore, export):
        command.add_argument("study", nargs="?", default="study.yaml", help="a study file, or work/<name>")
    return parser


def _with_study_first(words: list[str]) -> list[str]:
    """Let `run` take its study file anywhere among Snakemake's flags, or not at all."""
    if words[:1] != ["run"] or {"-h", "--help"} & set(words[1:2]):
        return words
    rest = words[1:]
    if rest and not rest[0].startswith("-") and rest[0] not in ("corpus", "train", "scores", "figures", "all"):
        return words
    study = next((word for word in rest if word.endswith((".yaml", ".yml"))), "study.yaml")
    return ["run", study, *(word for word in rest if word != study)]


def main() -> None:
    arguments = _parser().parse_args(_with_study_first(sys.argv[1:]))
    try:
        arguments.action(arguments)
    except UserError as error:
        print(f"notevec: {error}", file=sys.stderr)
        sys.exit(2)
