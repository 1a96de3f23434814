"""The routes. Commands go through the WebSocket; HTTP is for reports and files."""

import asyncio
import io
import mimetypes
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import segno
from fastapi import FastAPI, HTTPException, Request, Response, WebSocket
from fastapi import Path as InPath
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ownwords.assistant import archive
from ownwords.assistant.live import Session
from ownwords.audio import encode_audio
from ownwords.devices import homeassistant
from ownwords.frames import OwnwordsError
from ownwords.locale import language, languages, msg, translate
from ownwords.web import commands, keys, messages, recordable, reports, uploads
from ownwords.web.connection import Connection
from ownwords.web.failures import explained
from ownwords.web.guard import Guard, is_remote
from ownwords.web.keys import PageKey, Pairing
from ownwords.web.pages import Page, Pages

STATIC = Path(__file__).with_name("static")
VOICE_MEGABYTES = 10

# Windows takes these from its registry, where they are often wrong, and browsers then refuse the page.
for _suffix, _type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(_type, _suffix)


def create_app(
    session: Session, pages: Pages, page_key: PageKey | None, pairing: Pairing | None, keep_house: bool
) -> ASGIApp:
    app = FastAPI(openapi_url=None)
    assistant = session.assistant

    def worded(report: Mapping[str, Any]) -> dict[str, Any]:
        return dict(translate(report, session.language))

    @app.exception_handler(OwnwordsError)
    @app.exception_handler(OSError)
    def explain(_: Request, error: Exception) -> Response:
        return JSONResponse(worded({"detail": explained(error)}), status_code=400)

    @app.get("/")
    def page(request: Request) -> Response:
        response = FileResponse(STATIC / "index.html")
        key = pairing if is_remote(request) else page_key
        return key.remember(response) if key else response

    @app.get("/api/words")
    def words() -> dict[str, Any]:
        return worded(reports.my_words(session))

    @app.get("/api/languages")
    def choice_of_languages() -> dict[str, Any]:
        return {"languages": [each.summary() for each in languages().values()]}

    @app.get("/api/languages/{code}")
    def catalogue(code: str) -> dict[str, Any]:
        return language(code).summary() | {"messages": language(code).catalogue}

    @app.get("/api/devices/{name:path}")
    def device(name: str) -> dict[str, Any]:
        return worded(reports.commands_of(session, name))

    @app.get("/api/homes")
    def homes() -> dict[str, Any]:
        return {"homes": [asdict(found) for found in homeassistant.discover()]}

    @app.get("/api/recordings/{number}")
    def recording(number: Annotated[int, InPath(ge=0, lt=2**53)]) -> Response:
        return Response(encode_audio(assistant.audio(number)), media_type="application/octet-stream")

    @app.get("/api/export")
    def export() -> Response:
        headers = {"Content-Disposition": 'attachment; filename="my-words.zip"'}
        return Response(assistant.export_zip(), media_type="application/zip", headers=headers)

    @app.post("/api/import")
    async def import_export(request: Request) -> dict[str, Any]:
        async with uploads.received(request, archive.LARGEST_MEGABYTES) as file:
            return asdict(await asyncio.to_thread(session.import_export, file))

    @app.get("/api/voices")
    def voices() -> dict[str, Any]:
        return worded(recordable.listed(session))

    @app.get("/api/voices/{key}")
    def voice(key: str) -> Response:
        return Response(assistant.profile.voice(key), media_type="application/octet-stream")

    @app.put("/api/voices/{key}")
    async def record_voice(key: str, request: Request) -> None:
        async with uploads.received(request, VOICE_MEGABYTES) as file:
            await asyncio.to_thread(
                lambda: session.record_voice(recordable.text_of(session, key), file.read_bytes())
            )

    @app.delete("/api/voices/{key}")
    def delete_voice(key: str) -> None:
        session.record_voice(recordable.text_of(session, key), None)

    @app.get("/api/pairing")
    def link(request: Request) -> dict[str, str | None]:
        return {"link": pairing.link if pairing and not is_remote(request) else None}

    @app.get("/api/pairing.svg")
    def code(request: Request) -> Response:
        if pairing is None or is_remote(request):
            raise HTTPException(404)
        segno.make(pairing.link).save(picture := io.BytesIO(), kind="svg", scale=6, light="white")
        return Response(picture.getvalue(), media_type="image/svg+xml")

    async def carry_out(page: Page, command: messages.Command) -> None:
        if command.type != "unpair":
            await asyncio.to_thread(commands.carry_out, session, command, keep_house)
        elif pairing is None or page.remote:
            raise OwnwordsError(msg("Tablets are unpaired on the computer that serves them."))
        else:
            pairing.key = await asyncio.to_thread(keys.stored, assistant.profile, keys.TABLET, renew=True)
            pages.drop_remote()

    @app.websocket("/socket")
    async def socket(socket: WebSocket) -> None:
        await Connection(socket, session, pages, carry_out).run()

    app.mount("/static", StaticFiles(directory=STATIC))
    return Guard(app, page_key, pairing)
