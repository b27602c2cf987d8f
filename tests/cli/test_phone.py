import json
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener


def test_it_prints_its_address_and_takes_a_photo(small_session, close_up):
    command = [sys.executable, "-m", "jeeves_tui", "phone", "Small", "--host", "127.0.0.1", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with build_opener(ProxyHandler({})).open(url + "photos", close_up.read_bytes()) as answer:
                assert [piece["id"] for piece in json.load(answer)["pieces"]] == ["A7"]
        finally:
            server.terminate()
        assert server.stdout.read() == ""
        assert "Traceback" not in server.stderr.read()


def test_an_address_that_cannot_be_had_is_one_line(jeeves, small_session):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in jeeves.refuses(
            "phone", "Small", "--host=127.0.0.1", f"--port={taken.getsockname()[1]}"
        )
    assert "not an address" in jeeves.refuses("phone", "Small", "--host", "my laptop")
