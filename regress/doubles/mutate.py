"""Takes out one defence at a time, and expects its tests to fail.

usage: mutate.py [WORD]...

It builds a copy of the source in a temporary directory.  With words, only the
mutations whose tests have one of them in their names are tried.
With -n, it only checks that each defence is still found in the source.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree

SOURCE = pathlib.Path(__file__).resolve().parents[2]
S, GATE = "monitor/session/", "cdp/page/gate.js"

# The tests, as for pytest's -k; then a file, its text, and what replaces that.
MUTATIONS = [
    ("out_of_turn and not ROBOTS and not dns", S + "child.c",
     "if (!c->awaited) return -1;", ""),
    ("out_of_turn and ROBOTS", S + "robots.c",
     "if (l == NULL || !l->asking ||", "if (l == NULL) return 0; if ("),
    ("out_of_turn and dns", S + "resolve.c", "m->type != M_SOCKET ||", ""),
    ("oversized", "common/chan.c", "h.len > c->max ||", ""),
    ("stray_descriptor", "common/chan.c", "c->fds == CHAN_FDS &&", ""),
    ("bytes_left_over", S + "input.c",
     "if (buf_end(b) == -1) return -1;", ""),
    ("act_of_another_tool", S + "act.c",
     "!(acts[act].tools & 1ULL << action.call.tool)", "0"),
    ("repeated_act", S + "act.c", "(action.acted ||", "("),
    ("act_replayed or step_of_a_green", S + "input.c",
     "zone_of_element(session.policy, &e->facts, g, &action.verdict);", ""),
    ("as_cancel or form_as_none or one_origin_as or dialog_left_out", GATE,
     "return i === -1 ?", "return true ?"),
    ("one_element_as", GATE, "elementAt(x, y) !== element", "false"),
    ("frame_left_out", S + "gate.c",
     "STREQ(e->frames[0].id, action.tab) &&", ""),
    ("frame_as_a_plain", GATE,
     'is(element, "iframe, frame, object, embed")', "false"),
    ("question_as_another", S + "act.c",
     'if (accept && !STREQ(tab->dialog, "alert"))', "if (0)"),
    ("ticket_of_a_refused", S + "input.c", "gate_disarm(e);", ""),
    ("away_before_the_drag", S + "input.c", "n == 2 &&", "0 &&"),
    ("away_during_it", S + "act.c", "act == ACT_INPUT ||", ""),
    ("for_another_element", S + "verify.c",
     "memcmp(digest, pending.digest, DIGEST_SIZE) == 0", "1"),
    ("confirmation_used_twice", S + "verify.c",
     "*pending.id = '\\0'; return 0;", "return 0;"),
    ("claim_to_a_secret and origin", GATE,
     "fact !== facts[n]", "n > 0 && fact !== facts[n]"),
    ("claim_to_a_secret and field", "cdp/page/secret.js",
     '(el.type === "password" || code)', "true"),
    ("told_a_secret", S + "secret.c",
     "holders[kept] = h;", "holders[kept] = h; act_answer(value, -1);"),
    ("not_open and own", S + "command.c", "id >= COMMAND_OWN ||", ""),
    ("not_open and emulation", S + "command.c",
     "(commands[command].flags & ~permitted) ||", ""),
    ("blank_is_data", S + "command.c",
     'text_json(params, "%s", buf_get_str(blanks));',
     'text_json(params, "\'%r\'", buf_get_str(blanks));'),
    ("success_without_an_act", S + "serve.c",
     "tools[action.call.tool].zone > ZONE_GREEN && !action.acted", "0"),
    ("denied_afterwards", S + "action.c",
     '&& record_action("started") == 0', ""),
    ("driver_that_stalls", S + "child.c",
     "loop_once(deadline) == -1", "loop_once(NEVER) == -1"),
    ("leaves_during_a_wait", "common/chan.c",
     "if (c == NULL) { if (fd", "if (0) { if (fd"),
    ("another_url_as_the_answer and closed", S + "serve.c",
     "egress_check_name(&session.egress, &d, &v)", "0"),
    ("another_url_as_the_answer and script", S + "serve.c",
     "dest_check_url(&d, url, &v)",
     'dest_check_url(&d, "http://a.test/", &v)'),
    ("acting_script_as", S + "script.c",
     "script_run(s, false, &v)", "script_run(s, true, &v)"),
    ("parser_would_refuse", "cdp/page/script/host.js",
     "listedForAny(m, owners, name) !== undefined", 'm === "read"'),
    ("closed_address_as", S + "tunnel.c",
     "rv = egress_check_addr(", "egress_check_addr("),
    ("sockets_without_a_question", S + "resolve.c", "&& credit > 0", ""),
    ("front_as_an_operator and caller", S + "monitor.c",
     'm->type != M_CANCEL || msg_unpack(m, "") == -1', "0"),
    ("front_as_an_operator and not caller", "monitor/hub/account.c",
     "SESSION_NAME_MAX))) return -1;", "SESSION_NAME_MAX))) return 0;"),
    ("saved_cookies", "monitor/hub/store.c", "|| shelf > last", ""),
    ("front_would_refuse", S + "serve.c", "input_check(c, &v) == -1", "0"),
    ("under_another_url", S + "serve.c", "(T_OPENS | T_FRONT) ?", "~0 ?"),
    ("were_not_verified", S + "fault.c", "return same ?", "return 1 ?"),
    ("data_as_raw", S + "disclose.c", "tool != TOOL_READ_DOWNLOAD ||", ""),
    ("tool_that_takes_none", S + "secret.c",
     "action.call.tool == TOOL_NAVIGATE && !STREQ", "!STREQ"),
    ("http_child_approves", "monitor/hub/server.c",
     "if (s->role == ROLE_HTTP)", "if (m->type == M_TOKEN)"),
    ("makes_up_a_token", "monitor/hub/account.c",
     "account_knows(name, token))", "(account_knows(name, token) || 1))"),
    ("gives_other_orders", "monitor/hub/order.c",
     "console && !orders[i].console", "0"),
    ("asks_for_another_file", "monitor/hub/order.c",
     'strstr(o->first, "..") == NULL', "1"),
    ("breaks_the_framing", "monitor/hub/server.c",
     "MSG_SMALL, CHAN_NO_FDS", "MSG_SMALL, CHAN_FDS"),
]


def mutate(text, old, new):
    """White space does not count, so that formatting cannot lose a match."""
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", old)))
    text, count = re.subn(pattern, lambda _: new, text)
    if count != 1:
        raise ValueError(f"{old!r} is there {count} times")
    return text


def shell(command, where):
    done = subprocess.run(command, shell=True, cwd=where, capture_output=True,
                          text=True)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)


def outcomes(top, tests):
    """Of each test, the line at which it failed, or None."""
    report = top / "report.xml"
    subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "--tb=short", "--junitxml",
         report, "test_doubles.py", "-k", tests], cwd=top / "regress/e2e",
        env={**os.environ, "BRIDLE_BUILD": str(top / "build")},
        capture_output=True)
    lines = {}
    for case in xml.etree.ElementTree.parse(report).iter("testcase"):
        trace = case.findtext("failure", "")
        lines.setdefault(case.get("name"))
        # One that could not even open its page shows nothing.
        if trace and "in visit" not in trace:
            lines[case.get("name")] = trace.split("\n")[1].strip()
    return lines or {tests: None}


def main(top, words):
    for _, name, old, new in MUTATIONS:
        mutate((SOURCE / name).read_text(), old, new)
    if words == ["-n"]:
        return False
    shutil.copytree(SOURCE, top, ignore=shutil.ignore_patterns(
        ".git", "build", "autom4te.cache"))
    shell("autoreconf -i && mkdir build && cd build && "
          "../configure CFLAGS=-O1 && make", top)
    survivors = 0
    for tests, name, old, new in MUTATIONS:
        if words and not any(word in tests for word in words):
            continue
        text = (top / name).read_text()
        (top / name).write_text(mutate(text, old, new))
        shell("make", top / "build")
        print(f"{name}: {old}")
        for test, line in outcomes(top, tests).items():
            survivors += line is None
            print(f"\t{test}:", f"fails at {line}" if line else "SURVIVES",
                  flush=True)
        (top / name).write_text(text)
    return survivors > 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        sys.exit(main(pathlib.Path(directory, "bridle"), sys.argv[1:]))
