"""The web application: every route behind the gate, and the headers of every answer."""

import pkgutil
from importlib import import_module

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.core.i18n import Catalogue
from grader.portal import views, workspace
from grader.portal.access import ENDPOINTS
from grader.portal.gate import guarded, problem
from grader.portal.lti import views as lti_views
from grader.portal.refusals import not_found
from grader.portal.site import Site
from grader.portal.visit import Visit

_ = Catalogue("portal")

for package in (views, workspace, lti_views):  # Importing a view declares its routes.
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")

POLICY = "default-src 'none'; script-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'"
HEADERS = {
    "Cache-Control": "no-store",  # School computers are shared.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(site: Site) -> Starlette:
    def no_route(request: Request, _error: Exception) -> Response:
        return problem(Visit(site, request), 404, not_found().text)

    app = Starlette(
        routes=[Route(e.path, guarded(site, e), methods=[e.method]) for e in ENDPOINTS],
        middleware=[Middleware(_HostAndHeaders, site)],
        exception_handlers={404: no_route, 405: no_route},
    )
    # A redirection would trust the Host header, and drop a proxy's https.
    app.router.redirect_slashes = False
    return app


class _HostAndHeaders:
    """Refuses a request for another host name, and adds the security headers to each answer."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self.app, self.site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", self._policy(scope))
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self.app
        if not self.site.addresses.answers_to(Headers(scope=scope).get("host", "")):
            text = _("The portal does not answer to this name. Start it with `--url` to add it.")
            app = PlainTextResponse(text[self.site.lang or "en"], 421)
        await app(scope, receive, send_with_headers)

    def _policy(self, scope: Scope) -> str:
        """Only a registered LMS may frame a page or receive a form. The first teacher never comes
        from one, so nothing may frame their pages."""
        state = scope.get("state", {})
        teacher = state.get("teacher")
        sites = [] if teacher and teacher.is_first else self.site.lti.sites
        forms, frames = " ".join(["'self'", *sites]), " ".join(sites) or "'none'"
        # CodeMirror writes its own style sheet into the workspace.
        styles = f"'self' 'nonce-{state['nonce']}'" if "nonce" in state else "'self'"
        return f"{POLICY}; style-src {styles}; form-action {forms}; frame-ancestors {frames}"
