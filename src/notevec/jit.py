"""Compiling with numba, cached once for each user."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

from notevec.fingerprint import imported_sources

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder(module: str) -> Path:
    """Numba misses an edit to a callee in another file, so the folder is named for all that is imported."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in imported_sources(module)))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("notevec") / "kernels")
    return root / f"{sys.implementation.cache_tag}-{digest.hexdigest()[:16]}"


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. There is no fastmath: the order of every sum stays fixed."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder(function.__module__))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def inner(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile a function that only kernels call, into its callers. Numba checks its arguments."""
    compiler = numba.njit(forceinline=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return cast(Callable[..., Result], compiler(function))
