"""After each fault the same command finishes, with the tables of an unbroken run and the models that were done."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
import yaml
from helpers import notevec, run, write_clinic

SMALL = {"vector_size": 16, "window": 5}
STUDY = {
    "name": "s",
    "corpora": {"notes": {"path": "notes.csv"}},
    "grid": [{"method": ["fasttext", "glove"], **SMALL}],
    "seeds": [1, 2],
    "benchmarks": ["simlex999"],
}
MODELS = "work/s/models/*/*/vectors.npy"


def outcome(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in [*folder.glob("results/s/tables/*"), *folder.glob(MODELS)]
    }


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    write_clinic(folder / "notes.csv", 2000)
    run(folder, STUDY, "scores")
    return folder


@pytest.fixture
def folder(unbroken, tmp_path):
    for name in ("notes.csv", "study.yaml"):
        shutil.copy(unbroken / name, tmp_path)
    return tmp_path


@contextmanager
def started(folder):
    command = [sys.executable, "-m", "notevec", "run", "study.yaml", "scores"]
    with (folder / "run.log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, stderr=log, start_new_session=True)
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def jobs_of(process):
    try:
        return [
            job for worker in process.children() if "run_jobs" in str(worker.cmdline()) for job in worker.children()
        ]
    except psutil.Error:
        return []


def finished_models(folder):
    """Those that the log calls finished, with the times at which they were written."""
    log = (folder / "run.log").read_text()
    jobs = dict(re.findall(r"Job (\d+): Training (.*)", log))
    names = [
        jobs[number].replace(", seed ", "/seed-") for number in re.findall(r"Finished jobid: (\d+) \(Rule: train", log)
    ]
    return {(path := folder / "work/s/models" / name / "vectors.npy"): path.stat().st_mtime_ns for name in names}


def assert_recovers(folder, unbroken, kept=()):
    notevec(folder, "run", "study.yaml", "scores")
    assert outcome(folder) == outcome(unbroken)
    assert {path: path.stat().st_mtime_ns for path in kept} == dict(kept)


def test_a_live_run_is_respected_and_a_dead_ones_jobs_and_lock_go_by_themselves(folder, unbroken):
    with started(folder) as first:
        wait_for(lambda: jobs_of(first))
        first.suspend()
        second = notevec(folder, "run", "study.yaml", "scores", check=False)
        assert second.returncode == 2 and "another run of 's' is still going" in second.stderr.splitlines()[-1]
        first.resume()
        orphans = wait_for(lambda: finished_models(folder) and jobs_of(first))
        first.kill()
    wait_for(lambda: not any(job.is_running() and job.status() != psutil.STATUS_ZOMBIE for job in orphans))
    assert_recovers(folder, unbroken, finished_models(folder))


@pytest.mark.slow
def test_a_killed_job_gets_a_message(folder, unbroken):
    with started(folder) as process:
        wait_for(lambda: finished_models(folder) and jobs_of(process))[-1].kill()
        assert process.wait() == 2
    assert "a job was killed" in (folder / "run.log").read_text().splitlines()[-1]
    assert_recovers(folder, unbroken, finished_models(folder))


def test_a_truncated_or_missing_file_is_made_again_alone(unbroken, tmp_path):
    folder = shutil.copytree(unbroken, tmp_path / "copy")
    first, second, *others = sorted(folder.glob(MODELS))
    os.truncate(first, 200)
    second.with_name("subword_vectors.npy").unlink()
    assert notevec(folder, "run", "study.yaml", "-n").output.count("is damaged") == 2 and first.exists()
    assert_recovers(folder, unbroken, {path: path.stat().st_mtime_ns for path in others})
    assert second.with_name("subword_vectors.npy").exists()


@pytest.mark.slow
@pytest.mark.parametrize("kilobytes", [1500, 2600, 3600, 4800])
def test_a_full_disk_gets_a_message(folder, unbroken, kilobytes):
    disk = folder / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", f"size={kilobytes}k", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small disk takes root")
    try:
        (disk / "notes.csv").symlink_to(folder / "notes.csv")
        result = run(disk, STUDY, "scores", check=False)
        assert result.returncode and "the disk is full" in result.stderr.splitlines()[-1]
        subprocess.run(["mount", "-o", "remount,size=100m", disk], check=True)
        assert_recovers(disk, unbroken)
    finally:
        subprocess.run(["umount", disk], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_run_is_killed_at_any_moment(folder, unbroken, seed):
    """Every other time its jobs are left running."""
    rng = random.Random(seed)
    with started(folder) as process:
        wait_for(lambda: (folder / "run.log").read_text().count("Finished jobid") >= seed * 15 // 20)
        time.sleep(rng.random() * 0.6)
        if seed % 2:
            process.kill()
    assert_recovers(folder, unbroken, finished_models(folder))


def test_every_job_declares_memory_and_time_and_a_run_keeps_within_its_memory(folder):
    (folder / "study.yaml").write_text(yaml.safe_dump(STUDY | {"grid": {"method": "random"}}))
    log = notevec(folder, "run", "study.yaml", "train", "-c2", "--resources", "mem_mb=1000").output
    events = re.findall(r"Job \d+: (Training)|(Finished) jobid: \d+ \(Rule: train_", log)
    assert ["".join(event) for event in events] == ["Training", "Finished"] * 2
    usual = int(re.search(r"mem_mb\D+(\d+)", notevec(folder, "run", "study.yaml", "work/s/items/notes.json").output)[1])
    assert 1000 < usual < psutil.virtual_memory().total / 2**20
