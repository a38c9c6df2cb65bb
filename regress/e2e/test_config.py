"""bridled.conf, through the real parser."""

import os
import pwd
import re
import subprocess

import pytest

from harness import BUILD, SOURCE
from servers import until

PLAIN = "Allow localhost:3000\nWrites deny\nRedPhrase \"launch rocket\"\n"


def effective(home, text):
    (home.path / "c").write_bytes(text.encode())
    return home.run("bridled", "-T", "-f", "c").stdout


@pytest.mark.parametrize("text", [
    PLAIN.replace("\n", "\r\n"), PLAIN.replace("\n", "\r"), "\ufeff" + PLAIN,
    PLAIN.rstrip(), PLAIN.replace("\n", "  # why\n\n"),
    "\tALLOW\tlocalhost:3000\nwrites=deny\nredphrase = 'launch rocket'"])
def test_files_as_people_save_them(home, text):
    assert effective(home, text) == effective(home, PLAIN)


def test_the_effective_configuration_reads_back(home):
    text = effective(home, PLAIN + "Match origin *.a.test\n RedZone deny\n")
    assert "Writes deny\n" in text and "Hosts public\n" in text
    assert effective(home, text) == text


@pytest.mark.parametrize("line, said", [
    ("Alow a.test", 'did you mean "Allow"'),
    ("Hosts lsted", 'did you mean "listed"'),
    ("Match orign a.test", 'did you mean "origin"'),
    ("Match user nobdy-here", "no user"), ("Allow", "needs a value"),
    ("Allow http://a.test/", "without a scheme"),
    ("Allow 10.0.0.0/33", "range"), ("Allow 010.0.0.1", "usual form"),
    ("Allow fe80::/64", "cannot be opened"), ("Deny a.*.test", "HOST"),
    ("RedPhrase (", "parenthesis"), ("IdleTimeout soon", "a time"),
    ("Nameserver a.test", "an address"), ("Include absent", "No such file"),
    ("Listen localhost:80", "an address and a port"), ("Console ::1", "port"),
    ("MemoryMax 512", "a size"), ("AuditKeep 2G 9d", "days, a size"),
    ("AuditKeep 90", "days"), ("ServerName a.test:1", "host names"),
    ("IdleTimeout 1h 30m", "a time"),
    ("Include bridled.conf", "itself"), ('Deny "a.test', "quote")])
def test_a_fault_names_its_file_line_and_remedy(home, line, said):
    conf = home.conf(f"# first\n{line}\n")
    for command in (("bridled", "-n"), ("bridle", "mcp"),
                    ("bridle", "snapshot")):
        error = home.run(*command, "-f", conf, status=2, input="").stderr
        assert "bridled.conf:2: " in error and said in error


def test_every_keyword_is_described():
    keywords = re.findall(r'= {\s+"(\w+)"',
                          (SOURCE / "policy/keyword.c").read_text())
    page = (SOURCE / "docs/configuration.md").read_text()
    assert len(keywords) > 30
    assert [k for k in keywords[:-1] if f"\n| `{k} " not in page] == []


def test_include_and_match(home, site):
    (home.path / "d").mkdir()
    home.conf("Deny b.test\nMatch origin a.test:8080\nRedPhrase wave", "d/1")
    b = home.mcp(conf=f"""Include d/* none/*
        Match user !{pwd.getpwuid(os.getuid()).pw_name},*
            Deny a.test
        Match user *
            Allow localhost:3000""")
    b.refused("navigate", url=site.page("", host="b.test"))
    b.navigate(url=site.page("", host="localhost:3000"))
    b.navigate(url=site.page("<button>Wave</button>"))
    b.click(target="Wave")
    b.navigate(url=site.page("<button>Wave</button>", host="a.test:8080"))
    assert b.refused("click", target="Wave")["rule"] == "caption:operator"


def test_the_personal_file_is_read(home, site):
    home.conf("Deny a.test", ".config/bridle/bridled.conf")
    home.mcp().refused("navigate", url=site.page(""))


def test_a_service(home, site):
    socket = home.path / "run/agent.sock"
    home.env["BRIDLE_SOCKET"] = str(socket)
    home.cli("snapshot", status=4)
    home.run("bridlectl", "status", status=4)
    conf = home.conf("Allow localhost:3000\nMaxSessions 1")
    with subprocess.Popen([BUILD / "bridled", "-d", "-f", conf],
                          env=home.env) as service:
        try:
            until(socket.exists)
            home.cli("navigate", site.page("", host="localhost:3000"))
            assert "service mode" in home.run("bridlectl", "status").stdout
            assert "default" in home.run("bridlectl", "sessions").stdout
            home.cli("snapshot", "--allow", "a.test", status=2)
            home.mcp().fails("session_limit", "snapshot")
        finally:
            service.terminate()
    assert service.returncode == 0 and not socket.exists()
