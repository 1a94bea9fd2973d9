"""Recording a platform: from details that were pasted, or by dynamic registration.

Either way, the first teacher names its sites. A dynamic registration contacts no others, so its
link cannot be used to make the portal call an address of someone else's choosing.
"""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.portal.lti import client
from grader.portal.lti.messages import MEMBERS_SCOPE, SCORE_SCOPE, SPEC, Configuration, Registered
from grader.portal.refusals import Refusal, incomplete
from grader.school.store import Gradebook
from grader.school.store.lti import Platform

_ = Catalogue("portal")

MOST_SITES = 20


class ToolUrls(NamedTuple):
    """What an LMS must know of the portal."""

    launch: str
    login: str
    keys: str

    @classmethod
    def at(cls, address: str) -> "ToolUrls":
        return cls(*(f"{address}/lti/{name}" for name in cls._fields))


def words(typed: str) -> tuple[str, ...]:
    """A list as people type one: on several lines, or with spaces or commas."""
    return tuple(dict.fromkeys(re.findall(r"[^\s,;]+", typed)))


def sites_of(*urls: str) -> tuple[str, ...]:
    whole = (url if "://" in url else f"https://{url}" for url in urls)
    sites = tuple(dict.fromkeys(map(client.origin, whole)))
    if not 0 < len(sites) <= MOST_SITES:
        raise InputError(_("Give from 1 to {most} sites.", most=MOST_SITES))
    return sites


def save(book: Gradebook, platform: Platform) -> None:
    urls = (platform.login_url, platform.token_url, platform.keys_url)
    if not all((platform.issuer, platform.client_id, *urls)):
        raise incomplete()
    platform = replace(platform, sites=sites_of(*platform.sites, *map(client.origin, urls)))
    with book.write():
        others = {(p.issuer, p.client_id) for p in book.platforms() if p.id != platform.id}
        if (platform.issuer, platform.client_id) in others:
            raise InputError(_("An LMS with this issuer and client ID is already registered."))
        book.save_platform(platform)


def invited(book: Gradebook, key: str) -> Platform:
    if not (platform := book.invited_platform(key)):
        raise Refusal(403, _("This registration link is out of date or already used."))
    return platform


def register(book: Gradebook, key: str, url: str, token: str, tool: ToolUrls) -> Platform:
    """`url` and `token` are what the LMS added to the link."""
    platform = invited(book, key)
    headers = {"Accept": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    its = client.request(platform, "GET", url, headers=headers).read(Configuration)
    for address in (its.authorization_endpoint, its.token_endpoint, its.jwks_uri):
        client.check_site(platform, address)
    answer = client.request(
        platform, "POST", its.registration_endpoint, headers=headers, json=_description(tool)
    )
    registered = answer.read(Registered)
    deployment = registered.tool.deployment_id
    platform = replace(
        platform,
        issuer=its.issuer,
        client_id=str(registered.client_id),
        deployments=() if deployment is None else (str(deployment),),
        login_url=its.authorization_endpoint,
        token_url=its.token_endpoint,
        keys_url=its.jwks_uri,
        audience=its.authorization_server or "",
    )
    with book.write():
        invited(book, key)  # The invitation may have been used or withdrawn meanwhile.
        save(book, platform)
    return platform


def _description(tool: ToolUrls) -> dict[str, Any]:
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": tool.launch,
        "label": "grader",
        "placements": ["ContentArea", "assignment_selection", "link_selection"],
    }
    return {
        "application_type": "web",
        "client_name": "grader",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": tool.login,
        "redirect_uris": [tool.launch],
        "jwks_uri": tool.keys,
        "scope": f"{SCORE_SCOPE} {MEMBERS_SCOPE}",
        f"{SPEC}/lti-tool-configuration": {
            "domain": urlsplit(tool.launch).netloc,
            "target_link_uri": tool.launch,
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "messages": [choosing],
            "https://canvas.instructure.com/lti/privacy_level": "name_only",
        },
    }
