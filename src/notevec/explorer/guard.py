"""Who may use the explorer: whoever has its token, from this machine, through its own page."""

import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

BODY_LIMIT = 500_000  # bytes
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?")  # any port, since a tunnel may change it
_HEADERS = {
    # Plotly styles its own elements, and compiles its WebGL commands with eval.
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


@dataclass(frozen=True)
class Guard:
    token: str

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self.token.encode())

    def _intercept(self, request: Request) -> Response | None:
        headers = request.headers
        if not (host := _LOOPBACK.fullmatch(headers.get("host", ""))):
            return refusal(403, "open the explorer at localhost or 127.0.0.1")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and request.url.path != "/"
        if is_foreign or headers.get("origin", f"http://{host[0]}") != f"http://{host[0]}":
            return refusal(403, "the explorer answers only its own page")
        cookie = f"notevec-{host[1]}"
        if request.url.path == "/" and self._is_token(request.query_params.get("token", "")):
            # The token leaves the address bar, so that a copied link does not carry it.
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return response
        given = (
            request.cookies.get(cookie, ""),
            request.query_params.get("token", ""),
            headers.get("authorization", "").partition(" ")[2],
        )
        if not any(map(self._is_token, given)):
            return refusal(403, "the token is missing or wrong; open the link that `notevec explore` printed")
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > BODY_LIMIT:
            return refusal(
                413, f"the query is over the limit of {BODY_LIMIT:,} bytes, or has no stated length; shorten it"
            )
        return None

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._intercept(request) or await answer(request)
        if response.status_code in (400, 413) and "notevec-page" in request.headers:
            response.status_code = 200  # the page shows the message, and the browser would log an error besides
        response.headers.update(_HEADERS)
        return response
