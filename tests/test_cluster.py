"""The demo through a real SLURM. It needs a running cluster that shares this machine's temporary folder."""

import shutil
import subprocess

import pytest
from helpers import notevec


@pytest.mark.slow
def test_the_demo_gives_the_same_tables_through_slurm(tmp_path):
    if not shutil.which("scontrol") or subprocess.run(["scontrol", "ping"], capture_output=True).returncode:
        pytest.skip("no SLURM is running")
    # Without accounting, the plugin must ask squeue, and slurm.conf needs MinJobAge=600.
    waiting = (
        "--slurm-status-command squeue --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1"
    )
    tables = []
    for name, flags in {"local": "", "cluster": f"--profile slurm {waiting}"}.items():
        (tmp_path / name).mkdir()
        output = notevec(tmp_path / name, "run", "demo", *flags.split()).output
        tables.append({path.name: path.read_bytes() for path in tmp_path.glob(f"{name}/results/demo/tables/*")})
    assert "has been submitted with SLURM jobid" in output and tables[0] == tables[1] and len(tables[0]) > 20
