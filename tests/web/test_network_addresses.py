from ifaddr import IP, Adapter

from handcalc.web.server import describe_network_addresses

LOOPBACK = Adapter("lo", "lo", [IP("127.0.0.1", 8, "lo"), IP(("::1", 0, 0), 128, "lo")])
ADDRESSES = ["192.0.2.7", "169.254.3.4", ("2001:db8::7", 0, 0), ("fe80::7", 0, 2)]
WIRELESS = Adapter("wlan0", "Wi-Fi", [IP(address, 24, "Wi-Fi") for address in ADDRESSES])


def test_only_addresses_that_other_computers_can_use_are_listed(monkeypatch):
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [LOOPBACK, WIRELESS])
    assert describe_network_addresses("0.0.0.0", 80).splitlines()[1:] == ["  http://192.0.2.7:80/  (Wi-Fi)"]
    assert describe_network_addresses("::", 80).splitlines()[1:] == ["  http://[2001:db8::7]:80/  (Wi-Fi)"]


def test_computer_without_a_network_is_reported(monkeypatch):
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [LOOPBACK])
    assert "no network address" in describe_network_addresses("0.0.0.0", 80)
