"""Logins, TLS, limits, and running beside a command."""

import os
import socket
import ssl
import struct
import subprocess
import sys

import pymysql
import pytest
from harness import PROGRAM, build, mkbinlog, output_of
from serving import rows, serve

SCENARIO = "steps: [CREATE TABLE t (id INT)]"


@pytest.mark.parametrize("version", ["5.7", "8.4", "10.11-MariaDB"])
def test_a_password_is_checked(tmp_path, version):
    environment = os.environ | {"MKBINLOG_PASSWORD": "secret"}
    with serve(tmp_path, SCENARIO, "--set", f"version={version}", env=environment) as served:
        assert served.rows("SELECT 1", password="secret") == [(1,)]
        for wrong in ({}, {"password": "secreT"}, {"user": "other", "password": "secret"}):
            with pytest.raises(pymysql.OperationalError, match="1045"):
                served.connect(**wrong)


def test_logs_and_open_addresses_need_a_decision_on_passwords(tmp_path):
    built = build(tmp_path, SCENARIO)
    assert "real data" in mkbinlog("serve", built.out, "--port", "0", status=2).stderr
    assert "--no-password" in mkbinlog("serve", tmp_path / "scenario.yaml", "--bind", "0.0.0.0", status=2).stderr
    assert "not empty" in mkbinlog("serve", built.out, "--password", "", status=2).stderr


def test_tls_is_self_signed_unless_a_certificate_is_given(tmp_path):
    trusting = ssl.create_default_context()
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    with serve(tmp_path, SCENARIO) as served:
        assert served.rows("SHOW STATUS LIKE 'Ssl_version'", ssl=trusting) == [("Ssl_version", "TLSv1.3")]

    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run(
        [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key], check=True
    )
    with serve(tmp_path, SCENARIO, "--tls-cert", certificate, "--tls-key", key) as served:
        assert served.rows("SELECT 1", ssl=ssl.create_default_context(cafile=certificate)) == [(1,)]


@pytest.mark.parametrize(
    ("sent", "code"),
    [(b"\x03\x00\x00\x01abc", 1043), (b"\xff\xff\xff\x01", 1153), (b"\x01\x00\x00\x09a", 1156), (b"\x05\x00", None)],
)
def test_a_bad_or_idle_login_is_cut_off_and_others_go_on(tmp_path, sent, code):
    with serve(tmp_path, SCENARIO, "--login-timeout", 1) as served, served.connect() as other:
        with socket.create_connection(("127.0.0.1", served.port), timeout=10) as raw:
            raw.recv(4096)
            raw.sendall(sent)
            answer = raw.makefile("rb").read()
        assert answer[4:7] == (struct.pack("<BH", 0xFF, code) if code else b"")
        assert rows(other, "SELECT 1") == [(1,)]


def test_two_hundred_clients_at_once(tmp_path):
    with serve(tmp_path, SCENARIO) as served:
        streams = [served.dump(blocking=True, server_id=number) for number in range(1, 201)]
        assert {next(stream)[27:-4] for stream in streams} == {b"mysql-bin.000001"}
        assert served.rows("SHOW STATUS LIKE 'Threads_connected'") == [("Threads_connected", "201")]


def test_a_command_gets_the_address_and_gives_the_status(tmp_path):
    (tmp_path / "s.yaml").write_text(SCENARIO)
    client = """import os, pymysql
connection = pymysql.connect(host=os.environ["MKBINLOG_HOST"], port=int(os.environ["MKBINLOG_PORT"]), user="root")
print(connection.get_server_info())
exit(7)"""
    assert mkbinlog("serve", tmp_path / "s.yaml", "--", sys.executable, "-c", client, status=7).stdout == "8.4.2\n"
    assert "cannot run" in mkbinlog("serve", tmp_path / "s.yaml", "--", tmp_path / "absent", status=2).stderr


def test_another_childs_end_does_not_stop_the_server(tmp_path):
    (tmp_path / "s.yaml").write_text(SCENARIO)
    os.mkfifo(tmp_path / "gate")
    client = """import os, time, pymysql
open("gate", "w").close()
time.sleep(0.2)
pymysql.connect(host="127.0.0.1", port=int(os.environ["MKBINLOG_PORT"]), user="root", read_timeout=10)"""
    script = 'cat gate & exec "$0" serve s.yaml -- "$1" -c "$2"'
    output_of("sh", "-c", script, PROGRAM, sys.executable, client, cwd=tmp_path)


def test_a_port_in_use_is_an_error(tmp_path):
    with serve(tmp_path, SCENARIO) as served:
        result = mkbinlog("serve", tmp_path / "served.yaml", "--port", served.port, status=2)
    assert "address already in use" in result.stderr
