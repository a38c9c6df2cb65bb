"""The console, in a real browser: a personal instance of the operator's."""

import http.client
import subprocess
import time

import pytest

import network
from harness import Reply
from servers import until
from service import Http
from service import service_fixture, services_fixture  # noqa: F401

PAGE = """<h1>Account</h1><form method=post action=/delete>
    <button>Delete &lt;img src=x&gt; account</button></form>"""
CONF = """Listen 127.0.0.1:8931\nConsole 127.0.0.1:8932\nAuditScreenshots yes
    Allow 127.0.0.0/8 localhost"""


@pytest.fixture
def browser(home):
    return home.mcp("--allow", "127.0.0.1")


def agents(service):
    """Two ordinary users, where the tests have uids to give."""
    if network.REAL_ROOT:
        return service.user(60001), service.user(60002)
    return [Http(service.token(name)) for name in ("one", "two")]


def link(service):
    return service.ctl("console").stdout.strip()


def test_two_users_and_an_operator(service, site, browser):
    one, two = agents(service.start(CONF))
    browser.navigate(url=link(service))
    browser.wait(text="Nothing is waiting")
    one.call("navigate", url=site.page(PAGE), session="work")
    assert one.call("save_session", name="mine", session="work")["success"]
    one.start("click", target="css:button", force=True, session="work")
    browser.wait(text='button "Delete <img src=x> account"')
    approval, = service.rows("pending")

    assert "Account" not in two.call("snapshot", session="work").text
    assert "mine" not in str(two.call("list_sessions").result)
    assert not two.call("load_session", name="mine")["success"]
    for uid in (60001, 60002) if network.REAL_ROOT else ():
        for words in (("approve", approval["id"]), ("console",), ("reload",),
                      ("audit", "show"), ("token", "add", "x")):
            assert subprocess.run([*service.command(uid, "bridlectl"), *words],
                                  env=service.env).returncode == 1
    assert not site.writes()

    browser.click(target="css:button.view")
    assert browser.evaluate_script(script="""document.querySelector(
        'dialog[open] img').naturalWidth""")["result"] > 300
    browser.press_key(key="Escape")
    time.sleep(0.8)
    browser.click(target="aria:button/Approve", force=True)
    assert Reply(one.receive()["result"])["success"]
    browser.wait(text="Nothing is waiting")
    service.ctl("approve", approval["id"], status=1)
    assert site.writes() == [("POST", "/delete")]
    decision, = service.audit(tool="approve")
    done, = service.audit(tool="click", result="success")
    assert decision["verifiedBy"] == done["verifiedBy"] != "force"
    browser.wait(text="approve: success")
    service.ctl("audit", "verify")


def test_deny_by_keyboard_and_kill_on_a_phone(service, site, browser):
    agent = service.start().mcp()
    agent.navigate(url=site.page(PAGE))
    agent.start("click", target="css:button", force=True)
    browser.emulate(width=360, height=700)
    browser.navigate(url=link(service))
    browser.wait(text="1 waiting")
    browser.wait(text="navigate: success")
    assert browser.evaluate_script(
        script="document.documentElement.scrollWidth")["result"] <= 360
    browser.press_key(key="Tab")
    browser.press_key(key="Enter", force=True)
    assert Reply(agent.receive()["result"])["rule"] == "approval:denied"
    browser.wait(text="Nothing is waiting")
    browser.click(target="css:[data-order=kill]", force=True)
    browser.wait(text="No session is open")
    assert "operator" in agent.fails("session_lost", "snapshot")["message"]
    assert not site.writes()
    assert "Content Security" not in str(browser.console_messages().result)


def test_a_private_instance_has_one_too(home, b, show):
    show("<h1>Here</h1>")
    url = home.run("bridlectl", "console").stdout.strip()
    browser = home.mcp("--allow", "127.0.0.1")
    browser.navigate(url=url)
    browser.wait(text="Kill")
    b.navigate(url="http://a.test/again")
    assert until(lambda: browser.evaluate_script(
        script="document.querySelector('.session img').naturalWidth")["result"])


def test_only_a_pass_opens_it(service, browser):
    token = service.start(CONF).token("ci")
    base, good = link(service).split("#")
    version, expiry, mac, name = good.split(".", 3)
    for n, wrong in enumerate((token, f"{good}x",
                               f"1.{int(expiry) + 1}.{mac}.{name}")):
        browser.navigate(url=f"{base}?{n}#{wrong}")
        browser.wait(text="not valid")
    assert Http(good).post("ping").status == 401
    for headers, status in [({}, 101), ({"Origin": "http://a.test"}, None),
                            ({"Host": "a.test"}, None)]:
        conn = http.client.HTTPConnection("127.0.0.1", 8932)
        conn.request("GET", "/live", headers={
            "Upgrade": "websocket", "Connection": "Upgrade",
            "Sec-WebSocket-Version": "13", "Sec-WebSocket-Protocol": "live",
            "Sec-WebSocket-Key": "A" * 22 + "==", **headers})
        try:
            assert conn.getresponse().status == status
        except ConnectionError:
            assert status is None
    page = Http("", 8932).send(None, method="GET", path="/").getresponse()
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_the_jailed_browser_cannot_reach_our_ports(service, site):
    agent = service.start(CONF.replace("Console 127.0.0.1:8932", "")).mcp()
    agent.navigate(url=site.page("", host="localhost:3000"))
    console = link(service)
    # Neither port is in the file now, but both are still served.
    service.configure("Allow 127.0.0.0/8 localhost")
    assert "restart" in service.ctl("reload").stderr
    for url in (console, console.replace("127.0.0.1", "localhost"),
                "http://127.0.0.1:8931/health"):
        assert agent.refused("navigate", url=url)["rule"] == "egress:own"
    agent.navigate(url=site.page("""<script>fetch('http://127.0.0.1:8931/health',
        {mode: 'no-cors'}).then(() => hit('reached'), () => hit('refused'))
        </script>""", host="localhost:3000"))
    assert until(site.marks) == ["refused"]
