"""RedZone: who has to agree, and to what exactly."""

import json

import pytest

from harness import Reply
from servers import until

PAGE = """<form method=post action=/pay><input name=sum aria-label=Sum value=5>
    <button>Pay now</button></form><button onclick="fetch('/item', {method:
    'DELETE'})">Tidy</button><button onclick="confirm('Delete it?') &&
    fetch('/it', {method: 'DELETE'}).then(() => confirm('Delete all?') &&
    hit('all'))">Delete one</button>"""
STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
             "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}}


class Operator:
    def __init__(self, home, site, conf="RedZone approve"):
        self.home = home
        self.b = home.mcp(conf=conf)
        self.b.navigate(url=site.page(PAGE))

    def pending(self):
        out = self.home.run("bridlectl", "--json", "pending").stdout
        return [json.loads(line) for line in out.splitlines()]

    def start(self, target):
        self.b.start("click", target=target, force=True)
        approval, = until(self.pending)
        return approval

    def reply(self):
        return Reply(self.b.receive()["result"])

    def decide(self, verb, target):
        self.home.run("bridlectl", verb, self.start(target)["id"])
        return self.reply()


@pytest.fixture
def operator(home, site):
    return Operator(home, site)


def test_an_approved_call_counts_once(home, site):
    operator = Operator(home, site, "RedZone approve\nRequestRate 2")
    assert operator.decide("approve", "Pay now")["success"]
    operator.b.fails("rate_limit", "snapshot")


def test_an_approval_runs_one_action_once(operator, home, site):
    assert "approval" in operator.b.refused("click", target="Pay now")["howToRun"]
    assert not operator.pending()
    approval = operator.start("Pay now")
    assert "Pay now" in approval["target"] and "a.test" in approval["url"]
    assert approval["rule"] == "caption:pay" and not site.writes()
    home.run("bridlectl", "approve", approval["id"])
    assert operator.reply()["success"]
    record, = home.audit(tool="click", result="success")
    assert record["verifiedBy"].startswith("operator:")
    operator.b.go_back()
    assert operator.decide("deny", "Pay now")["rule"] == "approval:denied"
    assert site.writes() == [("POST", "/pay")]


def test_a_change_voids_an_approval(home, site):
    operator = Operator(home, site, "RedZone approve\nApprovalTimeout 4s")
    site.route("/go", body="no")
    operator.b.navigate(url=site.page(PAGE + """<script>setInterval(async () =>
        await (await fetch('/go')).text() == 'yes' &&
        (document.forms[0].sum.value = 5000, hit(1)), 100)</script>"""))
    first = operator.start("Pay now")
    site.route("/go", body="yes")
    until(site.marks)
    home.run("bridlectl", "approve", first["id"])
    reply = operator.reply()
    assert not reply["success"] and reply["approval"] != first["id"]
    assert until(lambda: not operator.pending()) and not site.writes()


def test_a_call_can_come_back_for_its_approval(operator, home, site):
    first = operator.start("Pay now")
    reply = operator.reply()
    assert reply["approval"] == first["id"] and "Repeat" in reply["howToRun"]
    home.run("bridlectl", "approve", first["id"])
    operator.b.snapshot()
    assert not site.writes()
    operator.b.click(target="Pay now", force=True)
    assert len(site.writes()) == 1


def test_force_alone_lets_no_red_request_leave(operator, site):
    reply = operator.b.refused("click", target="Tidy", force=True)
    assert reply["rule"] == "writes:delete" and not site.writes()
    assert operator.decide("approve", "Tidy")["success"]
    assert site.writes() == [("DELETE", "/item")]


def test_an_approval_covers_one_dialog(operator, site):
    operator.decide("approve", "Delete one")
    operator.b.handle_dialog(action="accept")
    operator.b.refused("handle_dialog", action="accept")
    assert site.writes() == [("DELETE", "/it")] and not site.marks()


def test_deny_and_a_stricter_frame(home, site):
    b = home.mcp(conf="Match origin b.test\nRedZone deny")
    inner = site.page("<button onclick=hit(1)>Delete it</button>", None, "b.test")
    b.navigate(url=site.page(f"<iframe src={inner}></iframe>"))
    reply = b.refused("click", target="Delete it", force=True)
    assert "RedZone deny" in reply["howToRun"] and not site.marks()


def test_ask_goes_to_the_client(home, site):
    b = Operator(home, site, "RedZone ask").b
    assert "elicitation" in b.refused("click", target="Pay now",
                                      force=True)["howToRun"]
    b.fails("invalid_arguments", "click", target="Pay now", confirmed="x")
    b.request("initialize", {"capabilities": {"elicitation": {}}})
    for action, writes in (("decline", 0), ("accept", 1)):
        b.start("click", target="Pay now", force=True)
        question = b.receive()
        assert question["method"] == "elicitation/create"
        assert "Pay now" in question["params"]["message"] and not site.writes()
        b.write(json.dumps({"jsonrpc": "2.0", "id": question["id"], "result": {
            "action": action}}).encode() + b"\n")
        assert Reply(b.receive()["result"])["success"] == bool(writes)
        assert len(site.writes()) == writes
    assert home.audit(tool="click", result="success")[0]["verifiedBy"] == "ask"


def test_ask_in_the_stateless_era(home, site):
    b = Operator(home, site, "RedZone ask").b
    call = {"name": "click", "_meta": STATELESS,
            "arguments": {"target": "Pay now", "force": True}}

    def answer(action, state):
        return b.request("tools/call", {
            **call, "requestState": state,
            "inputResponses": {"confirm": {"action": action}}})["result"]

    state = b.request("tools/call", call)["result"]["requestState"]
    assert Reply(answer("decline", state))["rule"] == "approval:declined"
    assert answer("accept", "made up")["resultType"] == "input_required"
    assert not site.writes()
    assert Reply(answer("accept", state))["success"] and site.writes()
