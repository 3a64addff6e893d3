"""The folders on the server that the collection follows."""

from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from lookalike.web.answers import Items, Page
from lookalike.web.guard import Served, api_router
from lookalike.web.values import Body, Limit, Number, Text
from lookalike.workflows import browsing, folders
from lookalike.workflows.browsing import Failure
from lookalike.workflows.folders import Folder

router = api_router("Folders")


class Location(Body):
    path: Annotated[Text, StringConstraints(min_length=1)]
    """On the server."""


@router.get("/folders")
def list_folders(installation: Served) -> Items[Folder]:
    return Items(items=folders.every(installation))


@router.post("/folders", status_code=202)
def add_folder(installation: Served, body: Location) -> Folder:
    """It is indexed in the background, and kept current. Its files are never written to."""
    return folders.get(installation, *folders.add(installation, [Path(body.path)]))


@router.patch("/folders/{folder_id}", status_code=202)
def relocate_folder(installation: Served, folder_id: Number, body: Location) -> Folder:
    """Follows a folder that was moved or mounted elsewhere, without reading its files again."""
    folders.relocate(installation, folder_id, Path(body.path))
    return folders.get(installation, folder_id)


@router.post("/folders/{folder_id}/scan", status_code=202)
def rescan_folder(installation: Served, folder_id: Number) -> Folder:
    folders.request_scans(installation, [folder_id])
    return folders.get(installation, folder_id)


@router.delete("/folders/{folder_id}", status_code=204)
def remove_folder(installation: Served, folder_id: Number) -> None:
    """Its files stay on disk. Its marks and fields come back if it is added again."""
    folders.remove(installation, folder_id)


@router.get("/failures")
def list_unusable_files(
    installation: Served, limit: Limit = 100, cursor: Number = 0
) -> Page[Failure]:
    """Each with its reason."""
    page = browsing.failures(installation, cursor, limit)
    return Page(items=page.items, next=page.next)
