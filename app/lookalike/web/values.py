"""The values that requests carry, with their limits."""

import json
from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, StringConstraints

MAX_PAGE = 1000
# The largest integer that PostgreSQL's columns hold.
_LARGEST = 2**31 - 1

# PostgreSQL cannot store or compare a NUL.
Text = Annotated[str, StringConstraints(max_length=4096, pattern=r"^[^\x00]*$")]
Name = Annotated[Text, StringConstraints(min_length=1, max_length=200)]
Number = Annotated[int, Field(ge=0, le=_LARGEST)]
Limit = Annotated[int, Field(ge=1, le=MAX_PAGE)]
# In JSON, `true` is no id and "no" is no truth value.
Id = Annotated[int, Field(ge=0, le=_LARGEST), Strict()]
Flag = Annotated[bool, Strict()]


def scalar_as_text(value: object) -> object:
    """A field's value is kept as text, though JSON may give it as a number or a truth value."""
    return json.dumps(value) if isinstance(value, int | float) else value


def _day(value: object) -> date:
    # Pydantic would read a bare year as seconds since 1970.
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("give a date as YYYY-MM-DD") from None


Day = Annotated[date, BeforeValidator(_day)]
FieldValue = Annotated[
    Text, BeforeValidator(scalar_as_text, json_schema_input_type=str | float | bool)
]


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it would quietly give another result."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)
