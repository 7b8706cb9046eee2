"""`sketchd transcribe`, beside a real daemon."""

import subprocess
import sys
from unittest.mock import Mock

import pytest

from service.harness import NEVER_MS, PATIENCE_S, SKETCHD, until
from sketchd.client import Client, UnreachableError
from sketchd.text.live import Transcriber
from sketchd.text.transcript import Transcript
from text.lettering import line


def write(client, text, top=0):
    """Returns the id of the text symbol."""
    strokes = [client.stroke(xy.tolist()) for xy in line(text, top)]
    [symbol] = [symbol for symbol in client.snapshot().symbols if strokes[0] in symbol.strokes]
    assert (symbol.label, symbol.strokes) == ("text", tuple(strokes))
    return symbol.id


def texts(client):
    return [symbol.text for symbol in client.snapshot().symbols]


class Counter:
    """Stands in for the model. It reads a block as its number of strokes, and may edit the page meanwhile."""

    def __init__(self):
        self.reads, self.meanwhile = 0, lambda: None

    def read(self, ink):
        self.reads += 1
        self.meanwhile()
        return Transcript(str(len(ink)), 0.5)


@pytest.fixture
def model():
    return Counter()


@pytest.fixture
def work(daemon, model):
    """Gives a function that lets a transcriber deal with all that has happened so far."""
    subscriber, marker = daemon.subscriber(), daemon.client(page="marker")
    transcriber = Transcriber(model, subscriber, daemon.client(page="unused"))

    def deal_with_everything():
        stroke = marker.stroke([[0, 0]])
        while "marker" not in subscriber.pages or stroke not in subscriber.pages["marker"].strokes:
            transcriber.step(0.01)
        for _ in range(5):
            transcriber.step(0)

    return deal_with_everything


def test_text_is_read_once_and_only_when_it_has_settled(daemon, model, work):
    client = daemon.client(page="notes")
    client.configure(settle_ms=NEVER_MS)
    client.transcribe(write(client, "typed words"), "mine")
    write(client, "update", top=400)
    work()
    assert texts(client) == ["mine", None]
    client.commit()
    work()
    work()
    assert (texts(client), model.reads) == (["mine", str(len(line("update")))], 1)


def test_a_symbol_that_goes_while_it_is_read_is_passed_over(daemon, model, work, caplog):
    client = daemon.client()
    client.configure(settle_ms=NEVER_MS)
    write(client, "update")
    write(client, "Start", top=400)
    client.commit()
    model.meanwhile = client.clear
    work()
    assert (texts(client), caplog.text) == ([], "")
    model.meanwhile = lambda: None
    write(client, "Start")
    client.commit()
    work()
    assert texts(client) == [str(len(line("Start")))]


def test_a_symbol_that_goes_just_before_the_request_is_no_fault(daemon, model, caplog):
    class Late(Client):
        def transcribe(self, *arguments):
            self.clear()
            super().transcribe(*arguments)

    client = daemon.client()
    write(client, "update")
    client.commit()
    with Late() as late:
        Transcriber(model, daemon.subscriber(), late).step(PATIENCE_S)  # it starts from a snapshot
    assert (texts(client), model.reads, caplog.text) == ([], 1, "")


def test_a_transcript_that_got_no_answer_is_sent_again_when_the_daemon_is_heard(daemon, model):
    client = daemon.client()
    write(client, "update")
    client.commit()
    with Client() as unheard:
        transcriber = Transcriber(model, daemon.subscriber(), unheard)
        unheard.transcribe = Mock(side_effect=UnreachableError("no answer"))
        for _ in range(3):
            transcriber.step(0)
        assert unheard.transcribe.call_count == 1
        daemon.client(page="other").stroke([[0, 0]])
        transcriber.step(PATIENCE_S)
        assert unheard.transcribe.call_count == 2


def test_it_waits_for_the_daemon_outlives_it_and_logs_no_words(start, text_folder):
    command = [*SKETCHD, "transcribe", "--text-model", text_folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert "waiting for the daemon" in process.stdout.readline()
            for word in "update", "Start":
                daemon = start()
                listener, client = daemon.listener("symbol.settled"), daemon.client(page="notes")
                write(client, word)
                until(listener, "symbol.settled", lambda message, word=word: message.event.text == word)
                daemon.stop()
        finally:
            process.terminate()
        log, _ = process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0
    assert "update" not in log
    assert "Start" not in log


def test_the_daemon_loads_nothing_of_the_reader():
    program = "import sys, sketchd.cli, sketchd.service.__main__, sketchd.service.daemon; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "sketchd.service.daemon" in loaded
    assert not {"sketchd.text", "PIL", "symspellpy", "huggingface_hub"}.intersection(loaded)
