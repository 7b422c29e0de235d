# Loads the study into `plan`, and defines what every rule uses.

import atexit
import logging
import os
import re
import sys
import textwrap
from functools import cache
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from notevec.config.study import parse_study, read_study_file
from notevec.errors import UserError, without_home
from notevec.layout import Layout
from notevec.pipeline.estimate import forecast, job_needs, training_needs
from notevec.pipeline.job import ERROR_PREFIX, mistake_in
from notevec.pipeline.plan import CHARTS, PAPER_TABLES, Plan
from notevec.pipeline.recovery import DISK_FULL, begin_run, discard_damaged, is_disk_full
from notevec.pipeline.sections import section_stages
from notevec.pipeline.workers import Workers
from notevec.pipeline.workspace import job_environment, machine_megabytes, make_private, prepare_work, prune_results


class Mistakes(logging.Filter):
    """Shows a user's mistake, or a fault of the machine, as one line in place of Snakemake's account of the job."""

    line = None

    def filter(self, record):
        event, text = getattr(record, "event", None), str(record.msg)
        if event == "workflow_started":  # it lists the user's name and folders
            return False
        if event == "job_error":
            self.line = self.line or mistake_in(record.log)
        if "No space left on device" in text:
            self.line = f"{ERROR_PREFIX}{DISK_FULL}"
        if re.search(r"SIGKILL|exit status 137", text):
            self.line = f"{ERROR_PREFIX}a job was killed, perhaps for its memory; run the same command again, which keeps what is finished"
        if getattr(record, "reason", None):
            record.reason = textwrap.shorten(str(record.reason), 200)
        if isinstance(record.msg, str):
            record.msg = without_home(record.msg)
        return not (self.line or "non-zero exit status 2." in text)

    def stop(self):
        if self.line:
            sys.exit(2)

    def last_word(self):
        """At exit, since a full disk can also stop Snakemake itself."""
        if self.line or is_disk_full(Path()):
            print(self.line or f"{ERROR_PREFIX}{DISK_FULL}", file=sys.stderr)


def given_study():
    """Snakemake merges config files, so the demo is loaded only when no study is given."""
    if workflow.configfiles or "corpora" in config:
        return dict(config)
    return read_study_file(Path(workflow.basedir, "config", "demo.yaml")) | config


@cache
def planned(method, **wildcards):
    return method(**wildcards)


def job(method):
    """A rule's params: the job for a worker, and the two hashes whose change reruns it."""
    return {
        "job": lambda wildcards: planned(method, **wildcards),
        "settings": lambda wildcards: planned(method, **wildcards).settings,
        "code": lambda wildcards: planned(method, **wildcards).code,
    }


def declared(estimate):
    """A rule's resources, from the `Needs` of its wildcards and input. Each new try doubles them."""
    return {
        "mem_mb": lambda wildcards, input, attempt: min(estimate(wildcards, input).megabytes << attempt - 1, MEMORY),
        "runtime": lambda wildcards, input, attempt: estimate(wildcards, input).minutes << attempt - 1,
    }


def needs(method):
    def estimate(wildcards, input):
        own = planned(method, **wildcards)
        return job_needs(
            own.function, own.arguments, lambda: 0 if workflow.output_settings.dryrun else input.size_mb, plan
        )

    return declared(estimate)


def reported(paths):
    """Put the shared SVGs among `paths` in `snakemake --report`."""
    shared = [path for path in paths if path.suffix == ".svg" and path.is_relative_to(layout.results)]
    return [report(str(path), category="Figures") if path in shared else path for path in paths]


mistakes = Mistakes()
logger.addFilter(mistakes)
make_private(Path(".snakemake"))
is_leading = workflow.is_main_process and not workflow.output_settings.dryrun
is_local = workflow.resource_settings.nodes is None
atexit.register(mistakes.last_word)
try:
    study = parse_study(given_study())
    if is_leading:
        prepare_work(Layout(study.name))
        begin_run(Layout(study.name).work, is_local=is_local)
    plan = Plan(study)
    STAGES = section_stages(plan)
    uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    if not uses_conda and any(model.settings.engine == "glove-python" for model in plan.models.values()):
        raise UserError("`engine: glove-python` needs its own Python 3.8; install conda, and add `--sdm conda`")
except UserError as error:
    mistakes.line = f"{ERROR_PREFIX}{error}"
    mistakes.stop()
layout = plan.layout
HAS_CORPORA = bool(plan.corpora)  # a study may hold screening alone

# The pinned environment has no extras, so a study that needs one keeps its jobs in the Python that has it.
ENVIRONMENT = "../envs/notevec.yaml" if uses_conda and not plan.needs_extras else None

# `snakemake --report` would embed both, with their paths and queries.
config.clear()
workflow.configfiles.clear()

if workflow.output_settings.dryrun:
    print(forecast(plan), file=sys.stderr)
for notice in discard_damaged(plan.sealed_outputs(), really=is_leading) if workflow.is_main_process else ():
    print(f"{ERROR_PREFIX}{notice}", file=sys.stderr)

# A local run keeps within the machine's memory, or within `--resources mem_mb=...`. A job that needs more runs alone.
if is_local and workflow.is_main_process and "mem_mb" not in workflow.global_resources:
    workflow.global_resources["mem_mb"] = machine_megabytes()
MEMORY = workflow.global_resources["mem_mb"].value if "mem_mb" in workflow.global_resources else sys.maxsize

os.environ.update(job_environment(layout))
workers = Workers(Path(workflow.basedir, "scripts", "run_jobs.py"), layout.work)


wildcard_constraints:
    corpus=r"[^/]+",
    reference=r"[^/]+",
    model=r"[^/]+",
    seed=r"\d+",
    window=r"\d+",
    min_count=r"\d+",
    weighting=r"[a-z]+",
    projection=r"[a-z]+",
