"""Where the portal can be reached, and under which names it answers."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import Struct

from grader.core.errors import InputError
from grader.core.i18n import Catalogue

_ = Catalogue("portal")

# In the names of adapters that lead to containers, virtual machines or a VPN.
_VIRTUAL = re.compile("docker|br-|veth|virbr|vbox|vmnet|tun|virtual|vmware|hyper-v", re.IGNORECASE)


class Addresses(Struct, frozen=True):
    own: str  # The address for the teacher.
    # The addresses for the class, likeliest first. There are none on loopback.
    shared: tuple[str, ...] = ()
    public: str = ""  # The address of a reverse proxy.
    names: frozenset[str] = frozenset({"localhost"})

    @property
    def for_others(self) -> str:
        return self.shared[0] if self.shared else self.own

    def answers_to(self, host: str) -> bool:
        """Whether a Host header is ours. Any other name could be a stranger's site pointed at this
        machine (DNS rebinding); an IP address cannot."""
        with suppress(ValueError):
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            return name in self.names or bool(ipaddress.ip_address(name))
        return False


def find(host: str, bound: str, port: int, public: str) -> Addresses:
    """`host` is what was asked for, and `bound` the IP address that it stood for."""
    address = ipaddress.ip_address(bound)
    machine = socket.gethostname().lower()
    names = {
        "localhost",
        host.lower(),
        machine,
        f"{machine}.local",
        urlsplit(public).hostname or "",
    }
    hosts = _on_network() if address.is_unspecified else [] if address.is_loopback else [host]
    shared = (public,) if public else tuple(_url(name, port) for name in hosts)
    own = public or _url("127.0.0.1" if address.is_unspecified else host, port)
    return Addresses(own, shared, public, frozenset(names - {""}))


def public_address(url: str) -> str:
    """As browsers write it in an Origin header."""
    with suppress(ValueError):
        parts = urlsplit(url)
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        if (
            usual
            and parts.hostname
            and not (parts.path.strip("/") or parts.query or parts.fragment)
        ):
            port = None if parts.port == usual else parts.port
            return _url(parts.hostname.encode("idna").decode(), port, parts.scheme)
    raise InputError(_("`--url` must be like `https://grader.example.org`, without a path."))


def _url(host: str, port: int | None, scheme: str = "http") -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{f':{port}' if port else ''}"


def _on_network() -> list[str]:
    import ifaddr

    adapters = ifaddr.get_adapters()
    return likeliest((a.nice_name, i.ip) for a in adapters for i in a.ips if isinstance(i.ip, str))


def likeliest(found: Iterable[tuple[str, str]]) -> list[str]:
    """Of (adapter, IPv4 address) pairs, the addresses that a class may reach: real cards first."""
    ranked = sorted(found, key=lambda pair: bool(_VIRTUAL.search(pair[0])))
    addresses = [ipaddress.ip_address(ip) for _adapter, ip in ranked]
    return [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
