"""The feedback log."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from lookalike.web.answers import API, Answer, Image, Page, image, thumbnail_url
from lookalike.web.guard import Calling, Served, api_router, open_to
from lookalike.web.queries import PictureFilter, Query
from lookalike.web.values import Body, Flag, Id, Name, Number
from lookalike.workflows import feedback
from lookalike.workflows.feedback import MAX_MARKS, LoggedSession

router = api_router("Feedback")

Shown = Annotated[list[Id], Field(max_length=20_000, description="Picture ids in rank order.")]


class Verdict(Body):
    relevant: Flag


class Judgement(Verdict):
    image_id: Id


class NewSession(Body):
    query: Query
    judgements: Annotated[list[Judgement], Field(max_length=MAX_MARKS)] = []
    shown: Shown = []
    metric: Id | None = None
    """The version that ranked what was shown. By default, the active one."""
    filter: PictureFilter | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        marks = self.marks()
        for mark in self.judgements:
            if marks[mark.image_id] != mark.relevant:
                raise ValueError(f"picture {mark.image_id} is marked both relevant and irrelevant")
        return self

    def marks(self) -> dict[int, bool]:
        return {mark.image_id: mark.relevant for mark in self.judgements}


class ShownPictures(Body):
    shown: Shown


class Exclusion(Body):
    excluded: Flag
    """Whether to leave it out of training, from the next run on."""


class Created(Answer):
    id: str


class Mark(Image):
    image_id: int
    relevant: bool
    marked_at: datetime


class Session(Answer):
    id: str
    query: dict[str, int | str]
    """One of `image_id`, `upload_id` and `text`."""
    query_thumbnail_url: str | None
    judgements: list[Mark]
    """Oldest first, without those on pictures that have left the collection."""
    shown: list[int]
    filter: dict[str, Any]
    metric: int
    contributor: str
    editable: bool
    """Whether it is the caller's own."""
    excluded: bool
    created_at: datetime
    updated_at: datetime


@router.post("/sessions", status_code=201)
@open_to("searcher")
def log_session(installation: Served, caller: Calling, body: NewSession) -> Created:
    """Answers once the marks are on disk. Unmarked pictures do not count as irrelevant."""
    wanted = body.filter.model_dump(mode="json", exclude_defaults=True) if body.filter else None
    context = feedback.Context(body.shown, body.metric, wanted)
    query = body.query.as_query(installation)
    return Created(id=feedback.start(installation, caller, query, body.marks(), context))


@router.get("/sessions")
@open_to("searcher")
def list_sessions(
    installation: Served,
    caller: Calling,
    everyone: bool = False,
    limit: Annotated[int, Field(ge=1, le=100)] = 20,
    cursor: Number | None = None,
) -> Page[Session]:
    """The caller's own, newest first. An admin may ask for everyone's."""
    page = feedback.page(installation, caller, cursor, limit, everyone=everyone)
    root = installation.settings.root_path
    return Page(items=[_session(root, logged) for logged in page.items], next=page.next)


@router.get("/sessions/{session_id}")
@open_to("searcher")
def get_session(installation: Served, caller: Calling, session_id: Name) -> Session:
    """Any searcher who knows the id may read it, so that links can be shared."""
    return _session(installation.settings.root_path, feedback.get(installation, caller, session_id))


@router.put("/sessions/{session_id}/judgements/{image_id}", status_code=204)
@open_to("searcher")
def set_mark(
    installation: Served, caller: Calling, session_id: Name, image_id: Number, body: Verdict
) -> None:
    """Only in one's own session."""
    feedback.set_mark(installation, caller, session_id, image_id, body.relevant)


@router.delete("/sessions/{session_id}/judgements/{image_id}", status_code=204)
@open_to("searcher")
def take_back_mark(
    installation: Served, caller: Calling, session_id: Name, image_id: Number
) -> None:
    feedback.set_mark(installation, caller, session_id, image_id, None)


@router.put("/sessions/{session_id}/shown", status_code=204)
@open_to("searcher")
def set_what_was_shown(
    installation: Served, caller: Calling, session_id: Name, body: ShownPictures
) -> None:
    feedback.set_shown(installation, caller, session_id, body.shown)


@router.patch("/sessions/{session_id}", status_code=204)
def exclude_session(installation: Served, session_id: Name, body: Exclusion) -> None:
    feedback.exclude(installation, session_id, excluded=body.excluded)


def _session(root: str, logged: LoggedSession) -> Session:
    row = logged.row._asdict()
    picture_url = None
    if row["upload_id"]:
        picture_url = f"{root}{API}/uploads/{row['upload_id']}/thumbnail"
    elif logged.query_is_present:
        picture_url = thumbnail_url(root, row["image_id"])
    marks = [
        image(
            Mark,
            root,
            mark.picture,
            image_id=mark.picture.id,
            relevant=mark.relevant,
            marked_at=mark.marked_at,
        )
        for mark in logged.marks
    ]
    return Session.model_validate(
        row
        | {
            "query": {name: row[name] for name in Query.model_fields if row.get(name)},
            "query_thumbnail_url": picture_url,
            "judgements": marks,
            "contributor": row["contributor"] or "a visitor",
            "editable": logged.editable,
        }
    )
