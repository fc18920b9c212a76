"""Deploying a course, checking its machine, and carrying it into a new term."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
import zipfile
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import yaml

import softmark.api.checkup  # now, since it cannot be imported once a test pretends to be on macOS
from lti_platform import key_pair
from portal_client import Server
from softmark.api.term import Term
from softmark.model.lti import LmsCourse, Platform
from support import ROOT

URL = "https://ml.example.edu"


def snapshot(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file() and file.suffix != ".pyc"}


def test_the_manuals_commands(term):
    term.set("due: 2026-09-07 20:00")
    for line in re.findall(r"```sh\n(.*?)\n```", (ROOT / "docs/deploying.md").read_text("utf-8"), re.S):
        in_containers = line == "softmark doctor"
        said = term.run(*shlex.split(line)[1:], code=int(in_containers))
        assert not in_containers or "docker compose exec portal softmark" in " ".join(said.split())
    (wheel,) = term.root.glob("image/*.whl")
    assert wheel.name in (term.root / "image/Dockerfile").read_text()
    assert "softmark/bundled/examples/class/ada.py" in zipfile.ZipFile(wheel).namelist()
    assert not softmark.Course(term.root / "../spring").has_gradebook


def test_compose_gets_a_database_only_where_no_records_would_be_left_behind(term, monkeypatch):
    def services(root):
        softmark.deploy(softmark.Course(root), "compose", url=URL)
        return yaml.safe_load((root / "deploy/compose.yaml").read_text())["services"]

    fresh = shutil.copytree(term.root, term.root.with_name("a $b: 'c'"))
    monkeypatch.setenv("SOFTMARK_OTHER", "two words")
    for _ in range(2):
        assert list(services(fresh)) == ["portal", "database", "proxy"]
    assert services(fresh)["portal"]["volumes"][0]["source"] == str(fresh).replace("$", "$$")
    variables = fresh / "deploy/softmark.env"
    assert variables.read_text().splitlines()[1:] == ["SOFTMARK_OTHER='two words'", f"SOFTMARK_URL='{URL}'"]
    assert variables.stat().st_mode & 0o077 == 0

    term.hand_in("ada")
    assert list(services(term.root)) == ["portal", "proxy"]
    assert term.marks() == {"ada": 10}
    term.edit("deploy/Caddyfile", "reverse_proxy", "encode gzip\n\treverse_proxy")
    assert "Caddyfile has been changed" in term.run("deploy", "compose", "--url", URL, code=2)
    assert "not a host's name" in term.run("deploy", "systemd", "--url", "https://a {b", code=2)
    assert "--url" in term.run("deploy", "systemd", code=2)
    for command in (("deploy", "systemd"), ("lti", "register")):
        assert "has no TLS" in term.run(*command, "--url", "http://ml.example.edu", code=2)


def test_deploying_again_from_a_fresh_shell_keeps_the_database_and_the_secrets(term, monkeypatch):
    def deployed(root=term.root, **variables):
        with monkeypatch.context() as shell:
            for name, value in variables.items():
                shell.setenv(f"SOFTMARK_{name}", value)
            term.run("--course", root, "deploy", "compose", "--url", URL, "--out", "service")
        return (term.root / "service/softmark.env").read_text()

    first = deployed(DATABASE=f"postgresql://staff@/ml?host={term.root}", OPENID_SECRET='a$b #"c"')
    assert "SOFTMARK_DATABASE" in first and deployed() == first
    assert softmark.Course(term.root).settings.database is None
    assert "OPENID" in first and "OPENID" not in deployed(OPENID_SECRET="")
    term.run("new-term", "../next")
    assert "SOFTMARK_DATABASE" not in deployed(term.root / "../next")


def test_with_no_sandbox_the_refusal_gives_the_command_for_the_image(term, monkeypatch, tmp_path):
    term.write({"../downloads/all work/ada.py": term.code()})
    monkeypatch.setattr(sys, "platform", "darwin")
    said = term.run(
        "grade", "hw", "../downloads/all work", f"--out={tmp_path}/new/pages", "--jobs", 1, code=2
    )
    deploy, build, run = map(shlex.split, said.splitlines()[-3:])
    mounts = [f"{term.root}:/course", f"{tmp_path}/downloads/all work:/files/1", f"{tmp_path}/new:/files/2"]
    assert run == [
        *("docker", "run", "--rm", *(word for mount in mounts for word in ("--volume", mount))),
        *(
            "--workdir",
            "/course",
            "softmark",
            "grade",
            "hw",
            "/files/1",
            "--out=/files/2/pages",
            "--jobs",
            "1",
        ),
    ]
    assert shlex.join(build) in term.run(*deploy[1:])
    assert re.search(r"MEND sandbox .* cannot be confined", term.run("doctor", code=1))


def test_doctor_names_each_thing_to_mend(term, monkeypatch):
    def faults(url=None):
        return {subject: said for subject, is_well, said in softmark.doctor(term.course, url) if not is_well}

    term.hand_in("ada")
    other = softmark.init(term.root.with_name("other"), empty=True)
    with Server("serve", cwd=term.root) as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "MEND" not in term.run("doctor", "--url", server.url)
        assert "another course" in list(softmark.doctor(other, server.url))[-1].said
        assert "Start it with --url" in faults(server.url.replace("127.0.0.1", "localhost"))["url"]
        assert "cannot be reached" in faults(f"http://127.0.0.1:{closed.getsockname()[1]}")["url"]
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as stranger:
        for scheme, said in (("http", "is not the portal"), ("https", "needs a certificate")):
            Thread(target=stranger.handle_request, daemon=True).start()
            assert said in faults(f"{scheme}://127.0.0.1:{stranger.server_port}")["url"]
    term.set("packages: [no_such_package]")
    with (term.root / ".softmark/gradebook.sqlite").open("r+b") as gradebook:
        gradebook.seek(-8192, 2)
        gradebook.write(b"\xff" * 8192)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5 << 20))
    found = faults("http://localhost/path")
    assert "no_such_package" in found["packages"] and "softmark restore" in found["database"]
    assert "only 5 MB" in found["disk"] and "with no path" in found["url"]


def test_doctor_checks_the_lti_key_and_makes_none(term):
    def fault():
        check = next(check for check in softmark.doctor(course) if check.subject == "lti")
        return "" if check.is_well else check.said

    course, file = Term(term.root), term.root / ".softmark/lti-key.pem"
    course.add_platform(Platform(*["https://lms.example.edu"] * 5))
    assert not fault()  # it is made when it is first needed
    course.book.lti.add_course(LmsCourse(1, "1", "ml", "A course", "Somebody", "", "", linked=True))
    assert "is missing" in fault() and not file.exists()
    course.lti_keys()
    assert not fault()
    for damaged in (b"\xff", key_pair("lms")[1].encode()):  # the second is a public key
        file.write_bytes(damaged)
        assert "not a private key" in fault()


def test_a_new_term_has_new_dates_and_a_new_secret_and_leaves_the_old_as_it_was(term):
    term.set("# Week one\nrelease: 7 Sep 2026\ndue: Fri 2026-10-30 20:00  # after the lab")
    term.set(
        "release: 2026-09-08T09:00:00+02:00\ndue: 2026-10-30 23:59 AoE", "assignments/lab/assignment.yaml"
    )
    term.set("due: 2026-10-18 02:30", "quizzes/check.yaml")
    term.hand_in("ada")
    before = snapshot(term.root)
    assert "first date is Monday 2026-09-07" in term.run("new-term", "../next", code=2)
    assert "A new term is later" in term.run("new-term", "../next", "--start", "2026-02-01", code=2)
    assert "inside the course" in term.run("new-term", "assignments/next", "--weeks", 1, code=2)

    said = term.run("new-term", "../next", "--start", "1 Feb 2027")
    assert "147 days:" in said and "not copied: download.zip" in said
    assert snapshot(term.root) == before
    new = softmark.Course(term.root / "../next")
    assert new.secret != term.course.secret and not new.has_gradebook
    assert "# after the lab" in (new.root / "assignments/hw/assignment.yaml").read_text()
    homework, lab = (new.assignment(name).settings for name in ("hw", "lab"))
    assert (homework.release, homework.due) == ("2027-02-01", "2027-03-26 20:00")
    assert (lab.release, lab.due) == ("2027-02-02 09:00 +0200", "2027-03-26 23:59 AoE")
    assert f"{new.quiz('check').policy.due:%F %R}" == "2027-03-14 07:30"  # the clocks skip 02:30
    assert "already exists" in term.run("new-term", "../next", "--weeks", 1, code=2)


def test_the_old_term_gives_the_command_that_enters_its_lms_in_the_new(term):
    term.run("lti", "add", "--canvas", "--client-id=-1 2", "--audience", "tokens")
    keys = Term(term.root).lti_keys()
    assert "softmark lti status" in term.run("new-term", "../next")
    assert Term(term.root / "../next").lti_keys() == keys
    assert (term.root / "../next/.softmark/lti-key.pem").stat().st_mode & 0o077 == 0
    command = re.search("softmark (lti add .*)", status := term.run("lti", "status"))[1]
    term.run("--course", "../next", *shlex.split(command))
    assert term.run("--course", "../next", "lti", "status") == status and "--audience=tokens" in status


def test_a_new_term_refuses_the_last_terms_database(term, monkeypatch):
    monkeypatch.setenv("SOFTMARK_DATABASE", f"postgresql://staff@/old?host={term.root}")
    term.run("new-term", "../next")
    assert "the term that this one was copied from" in term.run("--course", "../next", "roster", code=2)


@pytest.mark.parametrize(
    ("how", "command"),
    [
        ("systemd", "systemd-analyze verify {unit}"),
        ("systemd", "caddy validate --adapter caddyfile --config Caddyfile"),
        ("compose", "docker-compose config --quiet"),
    ],
)
def test_each_program_accepts_its_file(term, how, command):
    if not shutil.which(program := command.split()[0]):
        pytest.skip(f"there is no `{program}` on PATH")
    term.run("deploy", how, "--url", "http://localhost:8080")
    unit = next(term.root.glob("deploy/*.service"), None)
    done = subprocess.run(command.format(unit=unit).split(), cwd=term.root / "deploy", capture_output=True)
    assert done.returncode == 0, done.stderr
