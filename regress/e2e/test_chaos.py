"""chaos_test, and "bridle open"."""

import json

import pytest

from servers import until


@pytest.fixture
def url(site):
    site.route("/lib.js", body="price = n => n + ' gold'",
               headers={"Cache-Control": "max-age=600"})
    site.route("/stock", body="7")
    return site.page("""<h1>Shop</h1><script src=/lib.js></script><script>
        fetch("/stock").then(r => document.body.append(
            r.ok ? price(3) : "Sorry " + r.status))</script>""", "/shop")


def test_faults_are_compared_with_a_clean_load(home, site, url):
    b = home.mcp("--tools", "all")
    b.navigate(url=site.page("<input aria-label=Draft>"))
    b.fill(target="Draft", value="unsent")

    reply = b.chaos_test(url=url, blockUrls=["*/lib.*"])
    assert not reply["passed"] and "price is not defined" in reply["errors"][0]
    assert reply["impact"]["blockedResources"] == ["http://a.test/lib.js"]
    assert reply["impact"]["missingText"] == ["3 gold"]
    assert (len(site.got("/shop")), len(site.got("/lib.js"))) == (2, 1)

    site.hits.clear()
    reply = b.chaos_test(url=url, failUrls=["/stock"], failStatus=503,
                         networkLatency=300)
    assert reply["passed"] and reply["impact"]["newText"] == ["Sorry 503"]
    assert reply["impact"]["loadTimeMs"] >= 600
    assert len(site.got("/stock")) == 1

    reply = b.chaos_test(url=url, offline=True)
    assert not reply["passed"] and "DISCONNECTED" in reply["errors"][0]

    assert len(b.tab_list()["tabs"]) == 1 and "unsent" in b.snapshot().text
    assert "3 gold" in b.navigate(url=url).text


def test_a_cancelled_call_restores_the_session(home, site, url):
    b = home.mcp("--tools", "all")
    b.navigate(url=site.page("Mine"))
    call = b.start("chaos_test", url=url, networkLatency=20000,
                   blockUrls=["lib"])
    assert until(lambda: len(site.got("/shop")) == 2, 15)
    b.send("notifications/cancelled", {"requestId": call}, notice=True)
    assert "Mine" in b.snapshot().text and len(b.tab_list()["tabs"]) == 1
    assert "3 gold" in b.navigate(url=url).text


def test_its_zone(home, site, url):
    home.env["CBROWSER_ENFORCE_RED_ZONE"] = "1"
    home.cli("chaos", url, "--offline", status=1)
    assert site.hits == []
    assert "FAIL" in home.cli(
        "chaos", url, "--offline", "--force", status=3).stdout

    site.hits.clear()
    (home.data / "tool-permissions.json").write_text(
        json.dumps({"toolPermissions": {"chaos_test": "black"}}))
    assert home.json("chaos", url, "--force", status=1)["zone"] == "black"
    assert site.hits == []
    # No other tool takes its arguments.
    b = home.mcp("--tools", "all")
    b.fails("invalid_arguments", "tab_new", url=url, offline=True)
    b.fails("invalid_arguments", "emulate", networkLatency=100)


def test_open(home, site):
    opener = home.path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1" >>opened\n')
    opener.chmod(0o755)
    home.env["PATH"] = f"{home.path}:{home.env['PATH']}"
    home.env["TMPDIR"] = str(home.path)
    url = site.page("<nav>Menu</nav><article><h1>Hay</h1>" + "".join(
        f"<p>Bale {n} is dry, and \x1b[2J sweet." for n in range(900)))

    for refused in ("file:///etc/passwd", "http://localhost:8099/"):
        home.run("bridle", "open", refused, status=1)
    home.run("bridle", "open", url.replace("a.test", "A.TEST"))
    assert site.hits == []
    home.run("bridle", "open", url, "--type", "simple")
    link, picture = (home.path / "opened").read_text().split()
    assert link == url
    assert (home.path / picture).read_bytes()[:2] in (b"\x89P", b"\xff\xd8")

    home.env["BRIDLE_BROWSER_TYPE"] = "reader"
    text = home.run("bridle", "open", url).stdout
    assert text.count("Bale") == 900
    assert not any(part in text for part in ("Menu", "\x1b", "<<<"))
    home.env["BRIDLE_BROWSER_TYPE"] = "lynx"
    home.run("bridle", "open", url, status=2)
