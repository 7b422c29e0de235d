"""What every part of the study file has in common."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from notevec.errors import suggest


class Settings(BaseModel):
    """Refuses an unknown key, and names the near one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
        validate_default=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'; {suggest(str(key), cls.model_fields)}")
        return given


def listed(value: Any) -> Any:
    """Let one value stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


# Names become folders, so they may hold nothing that a path or a wildcard would read.
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"
Name = Annotated[str, Field(pattern=NAME_PATTERN)]
Texts = Annotated[list[str], BeforeValidator(listed)]


def describe(error: ValidationError, prefix: str = "") -> str:
    """The first mistake as one line. The value given is left out, since it may be an id or a password."""
    problems = error.errors()
    problem = next((problem for problem in problems if problem["type"] == "value_error"), problems[-1])
    # A union adds the name of each type that it tried to the path.
    steps = (step for step in problem["loc"] if isinstance(step, int) or not re.search(r"\[|^bool$", step))
    where = (prefix + "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps)).lstrip(".")
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if problem["type"] == "missing":
        message = "is missing; add it to the study file"
    elif problem["type"] == "string_type" and isinstance(problem["input"], bool):
        message = "YAML reads no, yes, on and off as booleans; put the word in quotes"
    elif problem["type"] == "string_pattern_mismatch" and NAME_PATTERN in message:
        message = "a name may hold only letters, digits, '.', '_' and '-', at most 64; rename it"
    return f"{where}: {message}" if where else message
