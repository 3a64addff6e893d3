"""The peers' routes, on the same server as Lookalike's and with no key to check.

Run as `python -m benchmarks.scale.routes PEER SOURCE STYLE`, it prints its address and serves.
"""

import sys
from collections.abc import Awaitable, Callable

import faiss
import numpy as np
import psycopg
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from pydantic_core import to_json
from starlette.types import ASGIApp, Receive, Scope, Send

from lookalike.web.server import listen

type Finder = Callable[[int], Awaitable[list[dict[str, object]]]]

NEAREST = """
    SELECT id, path, point <-> (SELECT point FROM pictures WHERE id = %(id)s) AS distance
    FROM pictures WHERE id != %(id)s ORDER BY distance LIMIT 20
"""


class Search(BaseModel):
    image_id: int


class Result(BaseModel):
    id: int
    path: str
    distance: float


class Results(BaseModel):
    results: list[Result]


def pgvector(url: str) -> Finder:
    """One prepared statement on a connection that stays open, with no thread between."""
    idle: list[psycopg.AsyncConnection] = []

    async def find(image_id: int) -> list[dict[str, object]]:
        connection = (
            idle.pop() if idle else await psycopg.AsyncConnection.connect(url, autocommit=True)
        )
        rows = await (await connection.execute(NEAREST, {"id": image_id}, prepare=True)).fetchall()
        idle.append(connection)
        return [{"id": key, "path": path, "distance": gap} for key, path, gap in rows]

    return find


def faiss_flat(points_file: str) -> Finder:
    """Row n of the file is picture n + 1."""
    points = np.load(points_file, mmap_mode="r")
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(points)

    async def find(image_id: int) -> list[dict[str, object]]:
        (gaps,), (rows,) = index.search(points[image_id - 1][None], 21)
        found = zip((rows[1:] + 1).tolist(), np.sqrt(gaps[1:]).tolist(), strict=True)
        return [{"id": key, "path": "", "distance": gap} for key, gap in found]

    return find


def fastapi_route(find: Finder) -> ASGIApp:
    """As most would write it."""
    off = dict.fromkeys(["tracing", "metrics", "logs", "auto_configure"], False)
    app = FastAPI(telemetry=off)

    @app.post("/api/v1/search", response_model=Results)
    async def search(body: Search) -> dict[str, object]:
        return {"results": await find(body.image_id)}

    return app


def bare_route(find: Finder) -> ASGIApp:
    """With no router, as Lookalike answers a plain search."""

    async def app(_: Scope, receive: Receive, send: Send) -> None:
        search = Search.model_validate_json((await receive())["body"])
        content = to_json({"results": await find(search.image_id)})
        headers = [(b"content-length", b"%d" % len(content))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": content})

    return app


PEERS = {"pgvector": pgvector, "faiss": faiss_flat}
STYLES = {"FastAPI": fastapi_route, "bare": bare_route}

if __name__ == "__main__":
    peer, source, style = sys.argv[1:]
    application = STYLES[style](PEERS[peer](source))
    listener = listen("127.0.0.1", 0)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(application, log_level="warning", server_header=False, lifespan="off")
    uvicorn.Server(config).run([listener])
