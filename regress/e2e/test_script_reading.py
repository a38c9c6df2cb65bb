"""Scripts that read get what plain Chromium gives for the same text."""

import json
import os
import subprocess

import pytest

from harness import SOURCE
from oracle import Oracle
from programs import program

HERE = SOURCE / "regress/e2e"
CORPUS = (HERE / "scripts/reading.txt").read_text().strip().split("\n\n")
PROGRAMS = int(os.environ.get("SCRIPT_PROGRAMS", 150))
LEAF = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"/>'

# The first of these that compiles is the form that the script is in.
PLAIN = """(async text => {
    const Async = (async () => {}).constructor;
    const compiles = (make, body) => { try { return make(body) } catch {} };
    const body = compiles(Async, `return (${text}\n)`) ??
        (/^await/.test(text) ? Async(text.replace(/; (?!.*; )/, "; return "))
                             : null);
    let value;
    try {
        value = await (body ? body() : (0, eval)(`{${text}\n}`));
    } catch (error) {
        if (!/Illegal return/.test(error.message))
            throw error;
        value = await Async(text)();
    }
    return JSON.stringify(
        await (typeof value === "function" ? value() : value) ?? null);
})(%s)"""


@pytest.fixture
def differences(b, site):
    site.route("/leaf.svg", body=LEAF,
               headers={"Content-Type": "image/svg+xml"})
    url = site.route("/teas", body=(HERE / "pages/store.html").read_text())
    b.navigate(url=url)
    with Oracle() as oracle:
        oracle.call("Emulation.setDeviceMetricsOverride", width=1280,
                    height=720, deviceScaleFactor=1, mobile=False)
        oracle.call("Emulation.setScrollbarsHidden", hidden=True)
        oracle.run(f"location = '{url}'")

        def compare(script):
            plain = oracle.call("Runtime.evaluate", awaitPromise=True,
                                expression=PLAIN % json.dumps(script))
            assert "exceptionDetails" not in plain, script
            wanted = json.loads(plain["result"]["value"])
            reply = b.call("evaluate_script", script=script)
            if reply["zone"] != "green" or reply.get("result", ...) != wanted:
                return f"{script}\nwanted {wanted}\ngot {reply}"
        yield lambda scripts: "\n\n".join(filter(None, map(compare, scripts)))


def test_reading_scripts_agree_with_chromium(differences, site):
    assert len(CORPUS) > 100
    if found := differences(CORPUS):
        pytest.fail(found, pytrace=False)
    assert site.writes() == []


def test_generated_programs_agree_with_chromium(differences):
    if found := differences(map(program, range(PROGRAMS))):
        pytest.fail(found, pytrace=False)


def test_the_manual_has_the_present_allow_list():
    fresh = subprocess.check_output(
        ["awk", "-f", "guards/script/reference.awk", "guards/script/allow.txt",
         "docs/scripts.md"], cwd=SOURCE, text=True).splitlines()
    assert any("`querySelector`" in line for line in fresh)
    assert (SOURCE / "docs/scripts.md").read_text().splitlines() == fresh
