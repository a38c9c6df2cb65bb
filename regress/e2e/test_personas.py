"""Personas, journeys and campaigns."""

import json

import pytest

VIEWPORT = "<meta name=viewport content='width=device-width'>"
NARROW = VIEWPORT + """<a href=/about>About</a>
    <nav style="overflow: hidden; white-space: nowrap"><span
    style="display: inline-block; width: 700px">Menu</span><button
    onclick="hit('basket'); this.after('Opened')">Basket</button></nav>"""


@pytest.fixture
def b(home):
    return home.mcp("--tools", "all")


def test_a_persona_changes_the_browser(b, site):
    url = site.page(VIEWPORT + """<body style="background: red"><script>
        hit([innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0,
        navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone,
        matchMedia("(prefers-reduced-motion)").matches,
        performance.now() >= 300])
        </script>""")
    b.emulate(width=900, height=600, locale="en-US", timezone="UTC")
    b.persona_create_submit_traits(
        persona_name="Oma Erna", traits={"patience": 0.9}, browser={
            "device": "tablet", "width": 800, "zoom": 200, "locale": "de-DE",
            "timezone": "Europe/Berlin", "network": "3g", "cpuSlowdown": 2,
            "reducedMotion": "reduce"})
    b.persona_use(persona="oma-erna")
    b.navigate(url=url)
    assert site.marks() == ["400,4,true,de-DE,Europe/Berlin,true,true"]
    agent = site.got("/p")[0].headers["User-Agent"]
    assert "Android" in agent and "Bridle/" in agent

    b.persona_use(persona="none")
    b.navigate(url=url)
    assert site.marks()[1].startswith("900,1,false,en-US,UTC,false")
    assert "Android" not in site.got("/p")[1].headers["User-Agent"]

    b.persona_use(persona="impatient-user")
    plain = b.screenshot().image
    assert b.screenshot().image == plain
    b.persona_use(persona="color-blind-user")
    assert b.screenshot().image != plain

    for wrong in ({"browser": {"zom": 2}}, {"traits": {"patience": 7}},
                  {"browser": {"network": "offline"}}):
        b.fails("invalid_arguments", "persona_create_submit_traits",
                persona_name="x", **wrong)


def test_keyboard_only(b, site):
    url = site.page("""<button onclick=hit(event.detail)>Real</button>
        <div onclick=hit('div')>Fake</div>""")
    b.persona_use(persona="screen-reader-user")
    b.nl_test_inline(content=f"go to {url}\nclick Real")
    b.fails("keyboard_only", "click", target="Real")
    reply = b.fails("test_failed", "nl_test_inline", content="click Fake")
    assert "Tab key" in reply["message"]
    assert site.marks() == ["0"]


def test_cbrowser_files(home, site):
    file = {"name": "Commuter", "demographics": {"device": "mobile"},
            "cognitiveTraits": {"patience": 0.2, "curiosity": 1},
            "context": {"viewport": [360, 640]},
            "location": {"locale": "fr-FR", "geolocation": {"latitude": 1}}}
    (home.data / "personas").mkdir(parents=True)
    home.data.chmod(0o700)
    (home.data / "personas/old.json").write_text(json.dumps(file))
    (home.data / "personas/broken.json").write_text("{")
    (home.path / "p.json").write_text(json.dumps(file), encoding="utf-8-sig")
    home.cli("persona", "import", "p.json")
    listed = home.cli("persona", "list").stdout
    assert all(n in listed for n in ("old", "commuter", "broken", "mobile"))
    home.cli("persona", "use", "old")
    home.cli("navigate", site.page(
        VIEWPORT + "<script>hit([innerWidth, navigator.language])</script>"))
    assert site.marks() == ["360,fr-FR"]
    home.cli("persona", "delete", "commuter")
    home.cli("persona", "use", "commuter", status=3)


def test_a_mobile_journey_finds_what_is_out_of_reach(home, site):
    url = site.page(NARROW)
    home.cli("journey", "start", "mobile-user", "Open the basket", url)
    home.cli("click", "Basket", status=3)
    assert site.marks() == []
    report = home.json("journey", "report", "--pictures", "out")
    friction, = (f for f in report["friction"] if f["kind"] == "unreachable")
    assert "Basket" in friction["detail"] and "390 px" in friction["detail"]
    assert report["cutOff"][0]["control"] == 'button "Basket"'
    picture = home.path / report["pictures"][friction["picture"] - 1]
    assert picture.read_bytes().startswith(b"\xff\xd8")

    home.cli("journey", "start", "power-user", "Open the basket", url)
    home.cli("click", "Basket")
    assert "steps 1, failures 0" in home.cli("journey", "report").stdout
    assert site.marks() == ["basket"]


def test_a_journeys_pictures_cover_what_is_sensitive(b, site):
    def picture(value, name):
        b.cognitive_journey_init(persona="first-timer", goal="g", startUrl=(
            site.page(f"<input name={name} value={value}>"
                      "<button>Twin</button><button>Twin</button>")))
        b.fails("ambiguous_target", "click", target="Twin")
        return b.cognitive_journey_report().image["data"]

    assert picture("4111", "cvv") == picture("9876543", "cvv") != \
        picture("4111", "city")


def test_counts_and_patience(b, site):
    url = site.page("<a href=/about>About</a><button>Dud</button>"
                    "<button>Twin</button><button>Twin</button>")
    b.fails("no_journey", "cognitive_journey_update_state")
    start = b.cognitive_journey_init(
        persona="impatient-user", goal="g", startUrl=url)
    assert start["initialState"]["patienceRemaining"] == 1
    b.click(target="About")
    b.go_back()
    b.fails("ambiguous_target", "click", target="Twin")
    for _ in range(3):
        b.click(target="Dud")
    reply = b.cognitive_journey_update_state(
        actionResult={"success": True}, currentState={"patienceRemaining": 1})
    counts = reply["counts"]
    assert [counts[n] for n in ("steps", "failures", "backtracks", "loops")
            ] == [6, 1, 1, 1]
    # The formula of docs/personas.md.  A busy machine adds waits.
    cost = 6 * 0.02 + 0.15 + 0.08 + 0.12 + 0.02 * counts["waitMs"] / 1000
    assert reply["newState"]["patienceRemaining"] == pytest.approx(
        max(0, 1 - 1.4 * cost), abs=0.006)
    assert b.cognitive_journey_update_state(
        actionResult={"wasConfusing": True})["shouldAbandon"]
    report = b.cognitive_journey_report()
    assert report.image and [f["kind"] for f in report["friction"]
                             if f["kind"] != "wait"] == [
        "backtrack", "failure", "loop"]


def test_a_campaign(b, home, site):
    b.marketing_campaign_create(
        name="Basket", url=site.page(NARROW), goal="Open the basket")
    b.refused("marketing_campaign_create", name="x", goal="g",
              url="http://inner.localhost/")
    run = b.marketing_campaign_run(
        campaign_name="basket", personas=["first-timer", "elderly-user"])
    b.click(ref=run.ref('button "Basket"'))
    reply = b.marketing_campaign_report_result(
        campaign_name="basket", persona="first-timer", goal_achieved=True,
        steps=9, friction_points=["None"])
    result, = reply["results"]
    assert (result["steps"], result["measured"]["counts"]["steps"]) == (9, 1)
    assert reply["pending"] == ["elderly-user"]

    (home.path / "steps").write_text(
        "click Basket\nverify page contains Opened")
    home.cli("campaign", "run", "basket", "steps", "--personas",
             "mobile-user,power-user")
    assert site.marks() == ["basket"] * 2
    rows = [line.replace("|", " ").split()[:4] for line in home.cli(
        "campaign", "compare", "basket").stdout.splitlines() if "|" in line]
    assert rows[2:] == [["first-timer", "reached", "1", "0"],
                        ["mobile-user", "missed", "1", "1"],
                        ["power-user", "reached", "1", "0"]]
