"""Which of a computer's addresses the QR code carries. The interfaces and the routes are made up."""

import socket
import subprocess
from types import SimpleNamespace

import pytest

from bandit_tui.features.classroom.host import address

ADDRESSES = {"lo": "127.0.0.1", "cable": "192.0.2.7", "docker0": "172.17.0.1", "vpn": "10.8.0.2", "en0": "198.51.100.5"}
ON_EVERY_INTERFACE = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000), family=socket.AF_INET)
ROUTES = {
    "linux": (
        "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        "docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0\n"
        "vpn\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0\n"
        "docker0\t00000000\t020011AC\t0003\t0\t0\t1000\t00000000\t0\t0\t0\n"
        "cable\t00000000\t010200C0\t0003\t0\t0\t100\t00000000\t0\t0\t0\n"
        "en0\t00000000\t016433C6\t0003\t0\t0\t600\t00000000\t0\t0\t0\n"
    ),
    "darwin": "   route to: default\ndestination: default\n    gateway: 198.51.100.1\n  interface: en0\n",
    "win32": (
        "Aktive Routen:\n"
        "     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\n"
        "          0.0.0.0          0.0.0.0   Auf Verbindung       172.17.0.1    281\n"
        "          0.0.0.0          0.0.0.0     198.51.100.1     198.51.100.5     35\n"
        "          0.0.0.0        128.0.0.0         10.8.0.1         10.8.0.2      1\n"
        "St?ndige Routen:\n"
        "          0.0.0.0          0.0.0.0         10.8.0.2       1\n"
    ),
}


@pytest.fixture
def invitation_on(monkeypatch):
    def invitation(platform, down=("cable",)):
        def routing_table(*_, **__):
            if platform not in ROUTES:
                raise FileNotFoundError
            return ROUTES[platform]

        interfaces = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in ADDRESSES.items()}
        states = {name: SimpleNamespace(isup=name not in down) for name in ADDRESSES}
        psutil = SimpleNamespace(net_if_addrs=lambda: interfaces, net_if_stats=lambda: states)
        monkeypatch.setattr(address, "psutil", psutil)
        monkeypatch.setattr(address, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(address, "Path", lambda _: SimpleNamespace(read_text=routing_table))
        monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=routing_table()))
        return address.invitation_to(ON_EVERY_INTERFACE, "42")

    return invitation


@pytest.mark.parametrize("platform", ROUTES)
def test_the_link_has_the_address_of_the_default_route_and_none_that_is_down(platform, invitation_on):
    invitation = invitation_on(platform)
    assert invitation.link == "http://198.51.100.5:8000/#code=42"
    assert invitation.urls[1:] == ["http://172.17.0.1:8000/", "http://10.8.0.2:8000/"]


def test_without_a_routing_table_every_address_that_is_up_is_listed(invitation_on):
    assert invitation_on("other").urls == [f"http://{ADDRESSES[name]}:8000/" for name in ("docker0", "vpn", "en0")]


def test_a_computer_without_a_network_says_so(invitation_on):
    invitation = invitation_on("linux", down=ADDRESSES)
    assert invitation.urls == ["http://localhost:8000/"]
    assert "on no network" in invitation.reach
