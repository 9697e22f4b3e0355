"""What every section of a study file has in common."""

from difflib import get_close_matches
from types import UnionType
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        """A key left blank keeps its default, and a list of one needs no brackets."""
        if not isinstance(given, dict):
            return given
        lists = {name for name, field in cls.model_fields.items() if _is_list(field.annotation)}
        return {
            key: [value] if key in lists and isinstance(value, str | int) else value
            for key, value in given.items()
            if value is not None or key not in cls.model_fields
        }

    @classmethod
    def sections(cls) -> dict[str, type["Section"]]:
        """The sections nested in this one, by key."""
        return {
            name: kind
            for name, field in cls.model_fields.items()
            for kind in _alternatives(field.annotation)
            if isinstance(kind, type) and issubclass(kind, Section)
        }

    @classmethod
    def nearest_key(cls, path: list[str]) -> str:
        """The dotted key most like `path`, which may be misspelt or in the wrong section."""
        keys = [[name] for name in cls.model_fields]
        keys += [[name, key] for name, part in cls.sections().items() for key in part.model_fields]
        # Where two sections share a key, the one that the user was in comes last, and wins.
        keys.sort(key=lambda key: key[:-1] == path[:-1])
        dotted = {key[-1]: ".".join(key) for key in keys}
        return dotted[get_close_matches(path[-1].lower(), dotted, n=1, cutoff=0)[0]]


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)


def _is_list(annotation: Any) -> bool:
    return any(get_origin(kind) is list for kind in _alternatives(annotation))
