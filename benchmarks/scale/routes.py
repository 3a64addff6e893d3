"""The peers' routes: the same server and framework as Lookalike's, with no key to check.

Run as `python -m benchmarks.scale.routes PEER SOURCE`, it prints its address and serves.
"""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import faiss
import numpy as np
import psycopg
import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from lookalike.web.server import listen

NEAREST = """
    SELECT id, path, point <-> (SELECT point FROM pictures WHERE id = %(id)s) AS distance
    FROM pictures WHERE id != %(id)s ORDER BY distance LIMIT 20
"""
_CONNECTIONS = 16


class Search(BaseModel):
    image_id: int


class Result(BaseModel):
    id: int
    path: str
    distance: float


class Results(BaseModel):
    results: list[Result]


def pgvector(url: str) -> FastAPI:
    """One prepared statement on a connection that is already open, with no thread between."""
    idle: asyncio.LifoQueue[psycopg.AsyncConnection] = asyncio.LifoQueue()

    @asynccontextmanager
    async def connected(_: FastAPI) -> AsyncIterator[None]:
        for _ in range(_CONNECTIONS):
            idle.put_nowait(await psycopg.AsyncConnection.connect(url, autocommit=True))
        yield

    app = FastAPI(lifespan=connected, telemetry=_NO_TELEMETRY)

    @app.post("/api/v1/search", response_model=Results)
    async def search(body: Search) -> dict[str, object]:
        connection = await idle.get()
        try:
            cursor = await connection.execute(NEAREST, {"id": body.image_id}, prepare=True)
            rows = await cursor.fetchall()
        finally:
            idle.put_nowait(connection)
        return {"results": [{"id": key, "path": path, "distance": gap} for key, path, gap in rows]}

    return app


def faiss_flat(points_file: str) -> FastAPI:
    """Row n of the file is picture n + 1."""
    points = np.load(points_file, mmap_mode="r")
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(points)
    app = FastAPI(telemetry=_NO_TELEMETRY)

    @app.post("/api/v1/search", response_model=Results)
    async def search(body: Search) -> dict[str, object]:
        (gaps,), (rows,) = index.search(points[body.image_id - 1][None], 21)
        found = zip((rows[1:] + 1).tolist(), np.sqrt(gaps[1:]).tolist(), strict=True)
        return {"results": [{"id": key, "path": "", "distance": gap} for key, gap in found]}

    return app


_NO_TELEMETRY = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}

if __name__ == "__main__":
    application = {"pgvector": pgvector, "faiss": faiss_flat}[sys.argv[1]](sys.argv[2])
    listener = listen("127.0.0.1", 0)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(application, log_level="warning", server_header=False)
    uvicorn.Server(config).run([listener])
