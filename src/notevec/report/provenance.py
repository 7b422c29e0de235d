"""provenance.json: what was run, on what, and with which versions, without anything private."""

import hmac
import platform
import secrets
from typing import Any

from notevec.files import write_json, write_text
from notevec.fingerprint import library_version
from notevec.layout import Layout

# Every other text is hashed, so a setting added later is private until it is listed here.
_HARMLESS = frozenset(
    [
        "name",
        "id",
        "method",
        "engine",
        "architecture",
        "corpora",
        "preset",
        "context",
        "language",
        "numbers",
        "mask",
        "sections",
        "dataset",
        "kind",
        "by",
        "date_order",
        "encoding",
        "columns",
        "format",
        "formats",
        "width",
        "font",
        "palette",
        "projections",
        "projection",
        "edges",
        "weighting",
        "suits",
        "mentions",
        "code_system",
        "representation",
        "representations",
        "baselines",
        "unit",
        "unlabelled",
    ]
)
_LIBRARIES = [
    "notevec",
    "snakemake",
    "numpy",
    "numba",
    "llvmlite",
    "scipy",
    "pandas",
    "pyarrow",
    "gensim",
    "sklearn",
    "umap",
    "matplotlib",
    "seaborn",
    "simplemma",
]


def _hidden(value: Any, key: bytes) -> Any:
    if isinstance(value, dict):
        return {
            name: item if name in _HARMLESS and name != "corpora" else _hidden_values(name, item, key)
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_hidden(item, key) for item in value]
    return f"hash:{hmac.new(key, value.encode(), 'sha256').hexdigest()[:16]}" if isinstance(value, str) else value


def _hidden_values(name: str, value: Any, key: bytes) -> Any:
    """Under these settings the keys are the user's own, so none of them is taken for a harmless one."""
    if name in ("corpora", "references", "where", "headings", "terms", "cases", "diseases", "keywords") and isinstance(
        value, dict
    ):
        return {own: _hidden(item, key) for own, item in value.items()}
    return _hidden(value, key)


def write_provenance(
    *, layout: Layout, study: dict[str, Any], inputs: dict[str, str], credits: dict[str, dict[str, str]]
) -> None:
    # Ids are few enough to try them all, so the hashes take a key that never leaves work/.
    secret = layout.work / "provenance.key"
    if not secret.exists():
        write_text(secret, secrets.token_hex(32))
    record = {
        "study": _hidden(study, secret.read_bytes()),
        "inputs": inputs,
        "credits": credits,
        "versions": {"python": platform.python_version()} | {name: library_version(name) for name in _LIBRARIES},
        "platform": f"{platform.system()} {platform.machine()}",
    }
    write_json(layout.results / "provenance.json", record)
