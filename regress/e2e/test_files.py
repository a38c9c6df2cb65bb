"""Downloads and uploads."""

import base64
import hashlib
import os
import random
import time

import pytest

BLOB = """a = document.createElement('a'); a.download = 'made.csv';
    a.href = self.URL.createObjectURL(new Blob(['x,y\\n1,2\\n'])); a.click()"""
UPLOAD = """<input id=f type=file multiple onchange="(async () => {
    for (const x of files) await fetch('/up/' + x.name, {method: 'POST',
    body: x})})()">"""


def attachment(site, body, name="list.csv", **more):
    return site.route(body=body, **more, headers={
        "Content-Disposition": f'attachment; filename="{name}"'})


def uploads(site):
    return {h.path[len("/up/"):]: h.body for h in site.got("/up/")}


@pytest.mark.parametrize("script", [
    "location = 'THERE'", "window.open('THERE')", BLOB,
    f"setTimeout(() => {{ {BLOB} }}, 1000)"],
    ids=["attachment", "popup", "blob", "late"])
def test_a_download(b, show, site, script):
    url = attachment(site, "x,y\n1,2\n")
    show(f'<button onclick="{script.replace("THERE", url)}">Export</button>')
    b.click(target="Export")
    reply = b.read_download()
    assert (reply["columns"], reply["rowCount"]) == (["x", "y"], 1)
    assert reply.text == "x,y\n1,2"


def test_csv_as_programs_save_it(b, site):
    plain = 'name,"size, é"\n"a\nb",1\nc,2\n'
    for body in [plain.encode(), plain.encode("utf-8-sig"),
                 plain.encode("utf-16"), plain.encode("cp1252"),
                 plain.replace("\n", "\r\n").encode(),
                 plain.replace("\n", "\r").encode(), plain.rstrip().encode(),
                 b"sep=;\n" + 'name;size, é\na;1,5\nc;2\n\n'.encode(),
                 "name\tsize, é\na\t1\nc\t2\n".encode()]:
        b.navigate(url=attachment(site, body))
        reply = b.read_download()
        assert (reply["columns"], reply["rowCount"]) == (
            ["name", "size, é"], 2), body
    assert reply["name"] == "list (9).csv"


def test_a_download_in_flight_is_waited_for(b, site):
    def slowly(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 4000\r\n"
                            b"Content-Disposition: attachment\r\n\r\n")
        for part in (b"a" * 2000, b"b" * 2000):
            request.wfile.write(part)
            time.sleep(0.7)
    site.routes["/slow"] = slowly
    assert b.navigate(url="http://a.test/slow").events("download")
    assert b.read_download().text.endswith("b" * 2000)


def test_a_download_past_the_limit(b, site):
    def huge(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 200000000\r\n"
                            b"Content-Disposition: attachment\r\n\r\n"
                            + bytes(2 ** 20))
    site.routes["/huge"] = huge
    b.navigate(url="http://a.test/huge")
    assert "100 MiB" in b.fails("download_failed", "read_download")["message"]


def test_a_long_download_is_paged(b, site):
    text = "".join(f"line {n}\n" for n in range(9000))
    b.navigate(url=attachment(site, text, "../long.txt"))
    assert "".join(p.text + "\n" for p in b.pages("read_download")) == text


def test_the_cli_saves_and_uploads_the_callers_files(home, site):
    data = random.Random(1).randbytes(13 * 2 ** 20)
    home.cli("navigate", attachment(site, data, "x.bin"))
    home.cli("read-download", "--output", "saved.bin")
    assert (home.path / "saved.bin").read_bytes() == data
    home.cli("navigate", site.page(UPLOAD))
    home.cli("upload", "#f", "saved.bin")
    home.cli("wait")
    assert hashlib.sha256(uploads(site)["saved.bin"]).digest() == \
        hashlib.sha256(data).digest()
    home.cli("upload", "#f", "absent", status=2)


def test_files_move_once_the_terminal_has_agreed(home, site):
    conf = home.conf("RedZone ask\nEnforceToolZones\nToolZone upload_file red\n"
                     "ToolZone read_download red\n" + home.brisk)
    home.cli("navigate", attachment(site, "mine", "x.txt"), "-f", conf)
    home.cli("navigate", site.page(UPLOAD))
    keyboard, terminal = os.openpty()
    for words in (["read-download", "-o", "x.txt"], ["upload", "#f", "x.txt"]):
        os.write(keyboard, b"y\n")
        assert "Do it?" in home.run("bridle", *words, "--force",
                                    stdin=terminal).stderr
    os.close(keyboard)
    os.close(terminal)
    home.cli("wait")
    assert uploads(site) == {"x.txt": b"mine"}


def test_uploads(home, site):
    (home.path / "out").mkdir()
    (home.path / "out/cv.txt").write_text("mine")
    b = home.mcp(conf=f"UploadDir {home.path}/out")
    b.navigate(url=attachment(site, "fetched", "d.txt"))
    b.navigate(url=site.page(UPLOAD))
    b.upload_file(target="#f", files=[
        {"name": "a.txt", "content": "é"},
        {"name": "b.bin", "base64": base64.b64encode(b"\0\xff").decode()}])
    b.upload_file(target="#f", download="d.txt")
    b.upload_file(target="#f", filePaths=[f"{home.path}/out/cv.txt"])
    assert uploads(site) == {"a.txt": "é".encode(), "b.bin": b"\0\xff",
                             "d.txt": b"fetched", "cv.txt": b"mine"}


def test_no_other_path_is_uploaded(home, site):
    (home.path / "out").mkdir()
    (home.path / "private").write_text("secret")
    (home.path / "out/link").symlink_to(home.path / "private")
    (home.path / "out/up").symlink_to("..")
    for conf in ("", f"UploadDir {home.path}/out"):
        b = home.mcp(conf=conf)
        b.navigate(url=site.page(UPLOAD))
        for path in ("/etc/passwd", "../private", "link", "up/private",
                     f"{home.path}/out/../private"):
            assert b.refused("upload_file", target="#f", filePaths=[path],
                             force=True)["rule"] == "upload:path"
    assert uploads(site) == {}


def test_a_file_chooser(b, show, site):
    show(f"<p hidden>{UPLOAD}</p><button onclick=f.click()>Attach</button>")
    files = [{"name": "a.txt", "content": "x"}]
    b.fails("no_chooser", "upload_file", files=files)
    assert b.click(target="Attach").events("file_chooser")
    b.upload_file(files=files)
    assert uploads(site) == {"a.txt": b"x"}
