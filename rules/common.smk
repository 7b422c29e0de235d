# Loads the study into `plan`, and defines what every rule uses.

import logging
import os
import sys
import textwrap
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from notevec.config.study import parse_study, read_study_file
from notevec.errors import UserError, without_home
from notevec.pipeline.estimate import forecast
from notevec.pipeline.job import ERROR_PREFIX, mistake_in
from notevec.pipeline.plan import CHARTS, PAPER_TABLES, Plan
from notevec.pipeline.sections import section_stages
from notevec.pipeline.workspace import job_environment, make_private, prune_results


class Mistakes(logging.Filter):
    """Shows a user's mistake as one line, in place of Snakemake's account of the failed job."""

    line = None

    def filter(self, record):
        if getattr(record, "event", None) == "workflow_started":  # it lists the user's name and folders
            return False
        if getattr(record, "event", None) == "job_error":
            self.line = self.line or mistake_in(record.log)
        if getattr(record, "reason", None):
            record.reason = textwrap.shorten(str(record.reason), 200)
        if isinstance(record.msg, str):
            record.msg = without_home(record.msg)
        return not (self.line or "non-zero exit status 2." in str(record.msg))

    def stop(self):
        if self.line:
            print(self.line, file=sys.stderr)
            sys.exit(2)


def given_study():
    """Snakemake merges config files, so the demo is loaded only when no study is given."""
    if workflow.configfiles or "corpora" in config:
        return dict(config)
    return read_study_file(Path(workflow.basedir, "config", "demo.yaml")) | config


def job(method):
    """A rule's params: the job for its script, and the two hashes whose change reruns it."""
    return {
        "job": lambda wildcards: method(**wildcards),
        "settings": lambda wildcards: method(**wildcards).settings,
        "code": lambda wildcards: method(**wildcards).code,
    }


def reported(paths):
    """Put the shared SVGs among `paths` in `snakemake --report`."""
    shared = [path for path in paths if path.suffix == ".svg" and path.is_relative_to(layout.results)]
    return [report(str(path), category="Figures") if path in shared else path for path in paths]


mistakes = Mistakes()
logger.addFilter(mistakes)
make_private(Path(".snakemake"))
try:
    plan = Plan(parse_study(given_study()))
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
ENVIRONMENT = None if plan.needs_extras else "../envs/notevec.yaml"

# `snakemake --report` would embed both, with their paths and queries.
config.clear()
workflow.configfiles.clear()

if workflow.output_settings.dryrun:
    print(forecast(plan), file=sys.stderr)

# Snakemake does not quote the interpreter of a script.
if " " in sys.executable:
    os.environ.update(PATH=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()]))
    sys.executable = os.path.basename(sys.executable)

os.environ.update(job_environment(layout))


wildcard_constraints:
    corpus=r"[^/]+",
    reference=r"[^/]+",
    model=r"[^/]+",
    seed=r"\d+",
    window=r"\d+",
    min_count=r"\d+",
    weighting=r"[a-z]+",
    projection=r"[a-z]+",
