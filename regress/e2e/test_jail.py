"""What /proc says of each process, and what is left when one is killed."""

import os
import pathlib
import signal
import time
import pytest

import network
from harness import BUILD, ROLES, family, status_of
from servers import until

CHILDREN = ("front", "driver", "parse", "dns")


def pid_of(processes, role):
    return max(p for p, r in processes.items() if r == role)


def alive(processes):
    return {p: r for p, r in processes.items() if status_of(p)}


@pytest.fixture
def processes(b, show):
    show("<h1>Here</h1>")
    return family(b.process.pid)


def test_no_process_has_privileges(processes):
    assert set(ROLES) <= set(processes.values())
    for pid, role in processes.items():
        s = status_of(pid)
        assert s["NoNewPrivs"] == "1", role
        if role == "bridled":
            # CAP_KILL, CAP_SETGID and CAP_SETUID
            assert int(s["CapPrm"], 16) == (0xe0 if network.REAL_ROOT else 0)
            continue
        if network.REAL_ROOT:
            assert "0" not in s["Uid"].split() + s["Gid"].split(), role
        if role in ROLES:
            assert s["Seccomp"] == "2", role
            assert int(s["CapPrm"], 16) == int(s["CapEff"], 16) == 0, role


def test_renderers_have_chromiums_own_sandbox(processes):
    browser = status_of(pid_of(processes, "chromium"))
    renderer = status_of(pid_of(processes, "renderer"))
    assert int(renderer["Seccomp_filters"]) > int(browser["Seccomp_filters"])
    assert len(renderer["NSpid"].split()) > len(browser["NSpid"].split())
    for pid in processes:
        words = pathlib.Path(f"/proc/{pid}/cmdline").read_text()
        assert "--no-sandbox" not in words


def test_children_have_no_files_and_no_network(processes):
    for role in (*CHILDREN, "chromium"):
        proc = pathlib.Path(f"/proc/{pid_of(processes, role)}")
        devices = (proc / "net/dev").read_text().splitlines()[2:]
        assert "near" not in str(devices) and "lo:" in str(devices), role
        mounts = [line.split()[4] for line in
                  (proc / "mountinfo").read_text().splitlines()]
        if role in CHILDREN:
            assert mounts == ["/"], role
        for mount in mounts:
            assert mount == "/" or mount.startswith((
                "/usr", "/etc/fonts", "/etc/ld.so.cache", "/proc", "/dev",
                "/var/cache/fontconfig", "/tmp", "/downloads")), mount


def test_the_monitor_and_the_children_are_two_users(processes):
    uids = {role: status_of(pid)["Uid"] for pid, role in processes.items()}
    assert (uids["monitor"] != uids["driver"]) == network.REAL_ROOT
    assert uids["driver"] == uids["chromium"]


def test_trusted_programs_map_no_parser():
    for name in ("bridled", "bridle-hub", "bridle-monitor"):
        image = (BUILD / name).read_bytes()
        for library in (b"libjansson", b"libcares", b"libidn2"):
            assert library not in image, name
    assert b"libjansson" in (BUILD / "bridle-driver").read_bytes()


@pytest.mark.parametrize("role", ["bridled", *ROLES, "bwrap", "chromium",
                                  "renderer"])
def test_a_kill_gives_one_error_and_the_next_call_works(
        b, site, home, processes, role):
    for pid in [p for p, r in processes.items() if r == role][::-1]:
        if status_of(pid):
            os.kill(pid, signal.SIGKILL)
    if role != "renderer":
        assert until(lambda: "chromium" not in alive(processes).values())
    reply = b.call("snapshot")
    assert reply["error"] == ("page_crashed" if role == "renderer"
                              else "session_lost"), reply
    assert 'heading "Again"' in b.navigate(url=site.page("<h1>Again")).text

    ours = {**processes, **family(b.process.pid)}
    b.stop()
    assert until(lambda: not alive(ours)), alive(ours)
    home.run("bridlectl", "audit", "verify")
    assert not list((home.data / "run").glob("control*"))


@pytest.mark.parametrize("role", ["zygote", "utility", "gpu-process"])
def test_the_browser_outlives_its_helpers(b, site, processes, role):
    pid = pid_of(processes, role)
    os.kill(pid, signal.SIGKILL)
    until(lambda: not status_of(pid))
    time.sleep(0.5)
    url = site.page("<h1>Again", host="b.test")
    reply = b.call("navigate", url=url)
    assert 'heading "Again"' in (reply if reply["success"]
                                 else b.navigate(url=url)).text
    ours = {**processes, **family(b.process.pid)}
    b.stop()
    assert until(lambda: not alive(ours)), alive(ours)


def test_a_kill_during_a_call(b, site, processes):
    b.start("navigate", url=site.page("slow", delay=5))
    until(lambda: len(site.got("/p")) == 2)
    os.kill(pid_of(processes, "chromium"), signal.SIGKILL)
    assert "session_lost" in str(b.receive())
    b.navigate(url=site.page("quick"))


def test_a_killed_client_leaves_no_process_and_no_profile(b, home, processes):
    b.process.kill()
    assert until(lambda: not alive(processes)), alive(processes)
    left = {p.relative_to(home.path).parts[:2]
            for p in home.path.rglob("*") if p.is_file() and p != home.usual}
    assert left == {("data", "audit")}


def test_two_clients_have_two_browsers(home, site):
    one, two = home.mcp(), home.mcp()
    one.navigate(url=site.page("<script>document.cookie = 'who=one'</script>"))
    look = site.page("<script>document.write('[' + document.cookie + ']')"
                     "</script>")
    assert "[]" in two.navigate(url=look).text
    assert "[]" in one.navigate(url=look, session="other").text
    assert "[who=one]" in one.navigate(url=look).text


@pytest.mark.parametrize("program, said", [
    ("/nonexistent/chromium", "No such file"),
    ("/usr/bin/sort", "unrecognized option")])
def test_a_browser_that_cannot_start(home, site, program, said):
    b = home.mcp(conf=f"Chromium {program}")
    reply = b.fails("session_lost", "navigate", url=site.page(""))
    assert said in reply["message"] and "INSTALL" in reply["message"]


def test_a_page_that_never_yields(home, site):
    b = home.mcp(conf="ActionTimeout 4s")
    b.navigate(url=site.page("<button onclick='for (;;);'>Spin</button>"))
    b.call("click", target="Spin")
    assert "Calm" in b.navigate(url=site.page("Calm")).text
