"""`sketchd model fetch-text`, against a mock hub on loopback."""

from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from sketchd.text.fetching import REPOSITORY, REVISION
from sketchd.text.folder import NETWORK_FILE, fetched_folder
from sketching import sketchd, succeed


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        content = self.server.files.get(self.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/"), b"")
        self.send_response(200 if content else 403)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{sha256(content).hexdigest()}"')
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(text_folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests = contents(text_folder), []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("HF_TOKEN", "made-up")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_two_files_are_fetched_and_a_bad_download_never_replaces_them(hub):
    good = dict(hub.files)
    assert str(fetched_folder()) in succeed("model", "fetch-text")
    assert contents(fetched_folder()) == good
    assert set(hub.requests) == {(f"/{REPOSITORY}/resolve/{REVISION}/{name}", None) for name in good}

    hub.files[NETWORK_FILE] = b"<html>Sign in to this network</html>"
    assert "not a text recogniser" in sketchd("model", "fetch-text").stderr
    assert contents(fetched_folder()) == good
    assert list(fetched_folder().parent.iterdir()) == [fetched_folder()]


def test_a_refusal_is_explained_and_leaves_no_folder(hub, tmp_path):
    hub.files.clear()
    result = sketchd("model", "fetch-text", "--out", tmp_path / "out")
    assert result.returncode == 1
    assert result.stderr.startswith(f"sketchd: cannot fetch {REPOSITORY}: {NETWORK_FILE}: 403")
    assert not (tmp_path / "out").exists()
