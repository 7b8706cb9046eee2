"""HTTP on loopback: the page's files, which hold no ink, and one WebSocket that carries all the rest.

Any local user can reach the port, and any web site can make the browser do so. The Host check stops a site
that has pointed its name at 127.0.0.1, the Origin check any other site, and the token other users. It travels
in the link's fragment, which is never sent, and then in one header. A cookie would go to every local port.
"""

import asyncio
import os
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import WSMsgType, hdrs, web
from aiohttp.typedefs import Handler

from sketchd.view.answers import Answers
from sketchd.view.errors import ViewError
from sketchd.view.mirror import Mirror
from sketchd.view.opening import MAX_FILE_BYTES

_ADDRESS = "127.0.0.1"
_FILES = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
# Not left to the system's table, since a browser refuses a module of the wrong type.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"  # so no string can become markup
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_MAX_ASK_BYTES = 2 * MAX_FILE_BYTES  # a file comes in base64
_SHUTDOWN_S = 0.1  # open tabs are not waited for


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_ADDRESS, port))
    except OSError as error:
        raise ViewError(f"cannot listen on {_ADDRESS}:{port}: {os.strerror(error.errno or 0)}") from None


class Server:
    def __init__(self, listener: socket.socket, token: str, mirror: Mirror, answers: Answers) -> None:
        port = listener.getsockname()[1]
        self.link = f"http://{_ADDRESS}:{port}/#{token}"
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (_ADDRESS, "localhost")}
        self._listener = listener
        self._token = token
        self._mirror = mirror
        self._answers = answers
        self._replies: set[asyncio.Task[None]] = set()  # they are finished even if their tab closes

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._require_own_site(request)
            return await handler(request)

        app = web.Application(middlewares=[guard])
        app.add_routes([web.get("/socket", self._converse), web.get("/{name:.*}", _send_file)])
        app.on_response_prepare.append(_add_headers)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_S)
        await runner.setup()
        try:
            await web.SockSite(runner, self._listener).start()
            yield
        finally:
            await runner.cleanup()

    def _require_own_site(self, request: web.Request) -> None:
        host = request.headers.get(hdrs.HOST)
        if host not in self._hosts:
            raise web.HTTPForbidden(text="The Host is not this machine's loopback address.")
        if request.headers.get(hdrs.ORIGIN) not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text="The Origin is another site.")

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        """Replies are objects, each sent when it is ready. The mirror's arrays come between them."""
        offered = request.headers.get(hdrs.SEC_WEBSOCKET_PROTOCOL, "")  # the one header that a page can set
        if not (offered.isascii() and secrets.compare_digest(offered, self._token)):
            raise web.HTTPForbidden(text="The token is wrong: use the link that `sketchd view` printed.")
        tab = web.WebSocketResponse(protocols=[self._token], compress=False, max_msg_size=_MAX_ASK_BYTES)
        await tab.prepare(request)
        relay = asyncio.create_task(self._relay(tab))
        try:
            with suppress(ConnectionError):
                async for frame in tab:
                    if frame.type is WSMsgType.TEXT:
                        self._replies.add(reply := asyncio.create_task(self._reply(tab, frame.data)))
                        reply.add_done_callback(self._replies.remove)
        finally:
            relay.cancel()
        return tab

    async def _reply(self, tab: web.WebSocketResponse, ask: str) -> None:
        with suppress(ConnectionError):
            await tab.send_frame(await self._answers.answer(ask), WSMsgType.TEXT)

    async def _relay(self, tab: web.WebSocketResponse) -> None:
        with self._mirror.feed() as feed, suppress(ConnectionError):
            while True:
                await tab.send_frame(await feed.get(), WSMsgType.TEXT)


async def _send_file(request: web.Request) -> web.Response:
    if not (path := _FILES.get(request.match_info["name"] or "index.html")):
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
