"""One line of an exported feedback log. Pictures go by the SHA-256 of their files."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from lookalike.imaging.preview import checked_preview
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows.feedback import MAX_MARKS

Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Token = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,200}$")]
Words = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]+$")]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]


class _Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"
    )


class Upload(_Part):
    id: Token
    sha256: Digest
    preview: Annotated[bytes, AfterValidator(checked_preview)] | None = None


class Query(_Part):
    """Empty if the session came from a log whose query picture matched nothing."""

    sha256: Digest | None = None
    upload: Upload | None = None
    text: Words | None = None

    @model_validator(mode="after")
    def _at_most_one(self) -> Self:
        if [self.sha256, self.upload, self.text].count(None) < 2:
            raise ValueError("give only one of sha256, upload and text")
        return self


class Judgement(_Part):
    sha256: Digest
    relevant: bool
    marked_at: Moment


class Contributor(_Part):
    """A key. Its name and the moment when it was made tell it apart in any installation."""

    name: Words
    created_at: Moment
    excluded: bool = False


class Line(_Part):
    format: Literal[1]
    id: Token
    query: Query
    judgements: Annotated[list[Judgement], Field(max_length=MAX_MARKS)]
    shown: list[Digest] = []
    aliases: dict[Digest, list[Digest]] = {}
    """The other hashes of pictures whose files have had their embedded metadata rewritten."""
    filter: dict[str, Any] = {}
    metric: Annotated[int, Field(ge=1, lt=2**31)] = UNTRAINED
    contributor: Contributor | None = None
    visitor: Digest | None = None
    excluded: bool = False
    created_at: Moment
    updated_at: Moment

    def marked_digests(self) -> list[str]:
        """The query's too."""
        return [*filter(None, [self.query.sha256]), *(mark.sha256 for mark in self.judgements)]
