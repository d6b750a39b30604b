"""What the staff's page asks for, and its sign-in."""

import asyncio
import math
import sqlite3
import time
from collections import deque
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from aiohttp import web

from appliance.core import record_format
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.web import credentials
from appliance.web.commands import Commands
from appliance.web.feed import Feed, ask_service
from appliance.web.guard import SETTINGS, fields_of, local_user, token_of
from appliance.web.visitor import look

MOST_TRIES, MOST_TRIES_IN_ALL, TRIES_SECONDS = 5, 20, 900
_RECORDS_SHOWN = 300
_RECORDS_KEPT_SECONDS = 60  # `appliance records` may have changed them
_TRANSCRIPTS = ("visitor_said", "visitor_heard", "confirmation")
_STATUSES = "committed,running,failed,unknown"


class PasswordTries:
    """Counts wrong passwords: for each source, and in all, since addresses are easily changed."""

    def __init__(self) -> None:
        self._tries: deque[tuple[float, object]] = deque()

    def count(self, source: object, now: float) -> float:
        """Before the password is checked. Returns how long to wait, or 0 if this try may go on."""
        while self._tries and self._tries[0][0] <= now - TRIES_SECONDS:
            self._tries.popleft()
        own = [at for at, who in self._tries if who == source]
        if len(own) >= MOST_TRIES or len(self._tries) >= MOST_TRIES_IN_ALL:
            return (own[0] if len(own) >= MOST_TRIES else self._tries[0][0]) + TRIES_SECONDS - now
        self._tries.append((now, source))
        return 0.0

    def forgive(self, source: object) -> None:
        self._tries = deque(entry for entry in self._tries if entry[1] != source)


class Staff:
    """The handlers. All but the sign-in are behind the staff's guard."""

    def __init__(self, config: Path | None, feed: Feed) -> None:
        self._commands, self._feed = Commands(config), feed
        self._reader = Commands(config)  # so that no new order waits behind a reload
        self._tries = PasswordTries()
        self._records: list[dict[str, Any]] = []
        self._records_as_of: object = None
        self._reading = asyncio.Lock()
        self.routes = [
            web.post("/staff/sign-in", self._sign_in),
            web.post("/staff/api/sign-out", self._sign_out),
            web.get("/staff/api/health", self._health),
            web.get("/staff/api/records", self._list_records),
            web.post("/staff/api/done", self._mark_done),
            web.get("/staff/api/stock", self._stock),
            web.post("/staff/api/stock", self._switch),
            web.get("/staff/api/questions", self._questions),
            web.post("/staff/api/answer", self._answer),
            web.get("/staff/api/visits", self._visits),
            web.get(r"/staff/api/visits/{number:[0-9]{1,15}}", self._visit),
        ]

    async def _sign_in(self, request: web.Request) -> web.Response:
        password = str((await fields_of(request)).get("password"))
        if not credentials.has_password():
            raise web.HTTPForbidden(text="Set a password first, with `appliance screen password`.")
        user = local_user(request)
        source = request.remote if user is None else user
        if wait := self._tries.count(source, time.monotonic()):
            raise web.HTTPTooManyRequests(
                text=f"Too many tries. Wait {math.ceil(wait / 60)} min.",
                headers={"Retry-After": str(math.ceil(wait))},
            )
        if not await asyncio.to_thread(credentials.is_password, password):
            raise web.HTTPUnauthorized(text="That is not the password.")
        self._tries.forgive(source)
        return web.json_response({"token": await asyncio.to_thread(credentials.sign_in)})

    async def _sign_out(self, request: web.Request) -> web.Response:
        credentials.sign_out(token_of(request))
        return web.json_response({})

    async def _health(self, request: web.Request) -> web.Response:
        about = {"look": look(request.app[SETTINGS]), "sells": bool(self._feed.view.get("menu"))}
        return web.json_response(about | {"status": await ask_service("status")})

    async def _list_records(self, _request: web.Request) -> web.Response:
        """However many pages ask, they are read only when the service has had a new result."""
        async with self._reading:
            as_of = (self._feed.view.get("results"), time.monotonic() // _RECORDS_KEPT_SECONDS)
            if as_of != self._records_as_of:
                newest = "records", f"--status={_STATUSES}", f"--last={_RECORDS_SHOWN}"
                rows = await self._reader.run(*newest)
                if len(rows) == _RECORDS_SHOWN:  # an older one may still be waiting
                    shown = {row["id"] for row in rows}
                    waiting = await self._reader.run(*newest, "--waiting")
                    rows = [row for row in waiting if row["id"] not in shown] + rows
                self._records = [
                    {key: value for key, value in row.items() if key not in _TRANSCRIPTS}
                    for row in rows
                    if row["form"]  # the rest are actions that no person need see to
                ]
                self._records_as_of = as_of
        return web.json_response(self._records)

    async def _mark_done(self, request: web.Request) -> web.Response:
        fields = await fields_of(request)
        await self._list_records(request)
        record_id, at = str(fields.get("id")), datetime.now() if fields.get("done") else None
        async with self._reading:
            if not (row := next((r for r in self._records if r["id"] == record_id), None)):
                raise web.HTTPNotFound(text="There is no such record.")
            await asyncio.to_thread(_store_done, record_id, at)
            row["done_at"] = at and at.isoformat(" ", "seconds")
        return web.json_response(self._records)

    async def _stock(self, _request: web.Request) -> web.Response:
        return web.json_response((await ask_service("stock"))["products"])

    async def _switch(self, request: web.Request) -> web.Response:
        """Each field is a name, and whether that is sold out."""
        options = (
            ("--out=" if sold_out else "--in=") + "".join(filter(str.isprintable, name))
            for name, sold_out in (await fields_of(request)).items()
        )
        await self._commands.run("stock", *options)
        return web.json_response({})

    async def _questions(self, _request: web.Request) -> web.Response:
        return web.json_response(await self._commands.run("answers", "unanswered"))

    async def _answer(self, request: web.Request) -> web.Response:
        fields = await fields_of(request)
        ask, say = (str(fields.get(key) or "") for key in ("ask", "say"))
        return web.json_response(await self._commands.add_answer(ask, say))

    async def _visits(self, _request: web.Request) -> web.Response:
        return web.json_response(await self._commands.run("logs"))

    async def _visit(self, request: web.Request) -> web.Response:
        return web.json_response(await self._commands.run("logs", request.match_info["number"]))


def _store_done(record_id: str, at: datetime | None) -> None:
    address = f"{(data_folder() / record_format.FILE).absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            record_format.migrate(database)
            record_format.mark_done(database, record_id, at)
    except sqlite3.Error as error:
        raise ApplianceError(f"the records cannot be written ({error}): check the disk") from None
