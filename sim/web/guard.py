"""What every request passes first. Other programs, and other pages in the browser, can reach the port."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sim.web.workspace import MAX_UPLOAD_BYTES

_MAX_BODY_BYTES = MAX_UPLOAD_BYTES + 64 * 1024  # a form has headings of its own
_HEADERS = {
    # Vue compiles its templates in the browser. Nothing is loaded from, or sent to, any other address.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "This browser has no key to this wargame-sim. Open the address that `sim serve` printed when it last started."
)


class Guard:
    """The token comes once in the address, and after that in a cookie.

    Other users can read a browser's command line, so the address that is given there has a token that works only once.
    """

    def __init__(self, app: ASGIApp, port: int, token: str, single_use_token: str) -> None:
        self._app, self._token = app, token
        self._single_use_token: str | None = single_use_token
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._cookie = f"sim-serve-{port}"  # a browser shares its cookies among a host's ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._own_answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await (answer or self._app)(scope, receive, send_with_headers)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """None for a request that may pass."""
        headers = request.headers
        if (host := headers.get("host")) not in self._hosts:
            return PlainTextResponse("This server answers only at its own address.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own pages.", 403)
        given = request.query_params.get("token")
        if is_first_use := _is_token(given, self._single_use_token):
            self._single_use_token = None
        if is_first_use or _is_token(given, self._token):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
            return welcome
        if not _is_token(request.cookies.get(self._cookie), self._token):
            return PlainTextResponse(_NO_TOKEN, 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _MAX_BODY_BYTES:
            return PlainTextResponse(f"An upload must state its size, of {MAX_UPLOAD_BYTES >> 20} MB at most.", 413)
        return None


def _is_token(given: str | None, token: str | None) -> bool:
    return bool(given and token and secrets.compare_digest(given.encode(errors="replace"), token.encode()))
