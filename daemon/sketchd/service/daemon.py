"""The main loop. It alone owns the pages and the sockets; other threads only hand it pen events.

It sleeps until a socket, a pen or a signal wakes it, or until a page or the watchdog falls due.
"""

import gc
import logging
import math
import os
import signal
import time
from collections import Counter
from contextlib import ExitStack, suppress

import zmq

from sketchd import __version__
from sketchd.errors import SketchdError
from sketchd.pen.source import REPLAY_ID, PenSource
from sketchd.protocol import PEN_PAGE_PREFIX, Counters, ModelStatus, PageSettings, PenTravelled, Status
from sketchd.service.binding import bound_locally, bound_remotely, key_files
from sketchd.service.config import ConfigSource, read_setup
from sketchd.service.control import Control
from sketchd.service.errors import ConfigError
from sketchd.service.lessons import Lessons
from sketchd.service.notify import Watchdog, notify
from sketchd.service.pages import Pages
from sketchd.service.pens import Pens
from sketchd.service.publisher import Publisher
from sketchd.service.replay import Replay
from sketchd.service.request_socket import RequestSocket
from sketchd.service.signals import signal_pipe
from sketchd.service.teacher import Teacher
from sketchd.service.teaching_control import TeachingControl

log = logging.getLogger(__name__)

_NEED_RESTART = ("publish", "control", "remote", "device")


def serve(source: ConfigSource, replay: Replay | None = None) -> None:
    """Run until SIGTERM or SIGINT."""
    with ExitStack() as stack:
        signals = stack.enter_context(signal_pipe(signal.SIGTERM, signal.SIGINT, signal.SIGHUP))
        Daemon(source, replay, stack).run(signals)


class Daemon:
    def __init__(self, source: ConfigSource, replay: Replay | None, stack: ExitStack) -> None:
        """Whatever has to be closed is left on `stack`."""
        self._source = source
        self._config, catalogue = read_setup(source)
        self._counters = Counters()
        self._watchdog = Watchdog()
        self._keys = key_files(self._config.remote)
        self._open_sockets(stack)
        unitless = [PEN_PAGE_PREFIX + REPLAY_ID] if replay and not replay.is_in_mm else []
        self._pages = Pages(catalogue, self._config.page, self._publisher.publish, unitless)
        self._teacher = Teacher(self._pages, self._announce_status)
        self._lessons = Lessons(self._teacher, self._announce_status)
        self._pens = Pens(self._pages, self._publisher, self._counters, self._config.buttons, self._lessons)
        teaching = TeachingControl(self._pages, self._teacher, self._lessons)
        self._control = Control(
            self._pages,
            self._publisher,
            self._counters,
            teaching,
            self._status,
            self._reload,
            self._requests.is_client_behind,
        )
        self._pen_source = stack.enter_context(PenSource(self._config.devices, self._config.pen))
        self._replay = replay

    def run(self, signals: int) -> None:
        poller = zmq.Poller()
        pen_events = self._pen_source.fileno()
        subscriptions, requests = self._publisher.socket, self._requests.socket
        for pollable in (signals, pen_events, subscriptions, requests):
            poller.register(pollable, zmq.POLLIN)
        gc.freeze()  # a full collection holds the GIL, so spare it all that start-up made
        log.info("ready: publishing on %s, control on %s", self._config.publish, self._config.control)
        if self._replay and self._replay.awaits_client:
            log.info("the replay starts when a client connects, such as `sketchd listen`")
        notify("READY=1")
        try:
            while True:
                ready = dict(poller.poll(self._timeout_ms()))
                woke_ms = _now_ms()
                if signals in ready and not self._handle_signals(signals):
                    break
                if subscriptions in ready:
                    self._handle_subscriptions()
                if pen_events in ready:
                    self._handle_pens()
                if requests in ready:
                    self._handle_request()
                if self._replay and (requests in ready or subscriptions in ready):
                    self._replay.meet_client(woke_ms)
                self._handle_deadlines(woke_ms)
                self._publisher.flush()
            self._pen_source.close()
            while self._handle_pens():  # strokes that were drawn in time
                pass
        finally:
            notify("STOPPING=1")
            self._pages.settle_all()
            self._publisher.flush()

    def _open_sockets(self, stack: ExitStack) -> None:
        context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        stack.callback(context.destroy)
        self._publisher = Publisher(context)
        self._requests = RequestSocket(context)
        stack.enter_context(bound_locally(self._publisher.socket, self._config.publish))
        stack.enter_context(bound_locally(self._requests.socket, self._config.control))
        if self._config.remote:
            stack.enter_context(
                bound_remotely(self._config.remote, self._publisher.socket, self._requests.socket)
            )

    def _timeout_ms(self) -> int | None:
        replay_ms = self._replay.deadline_ms if self._replay else math.inf
        deadline_ms = min(
            self._pages.next_deadline_ms(), self._lessons.deadline_ms, self._watchdog.deadline_ms, replay_ms
        )
        return None if deadline_ms == math.inf else max(0, math.ceil(deadline_ms - _now_ms()))

    def _handle_signals(self, signals: int) -> bool:
        """Returns whether to carry on."""
        if set(os.read(signals, 256)) != {signal.SIGHUP}:
            return False
        with suppress(SketchdError):  # it is in the log
            self._reload()
        return True

    def _handle_subscriptions(self) -> None:
        subscribed = self._publisher.read_subscriptions()
        self._pen_source.want_moves(self._publisher.is_wanted(PenTravelled.topic))
        if subscribed:
            self._announce_status()

    def _handle_pens(self) -> bool:
        """Returns whether there was anything to handle."""
        events = self._pen_source.take()
        for pen_id, event in events:
            if self._pens.handle(pen_id, event, _now_ms()):
                self._announce_status()
            self._publisher.flush()
        return bool(events)

    def _handle_request(self) -> None:
        reply = self._control.answer(self._requests.receive(), _now_ms())
        self._publisher.flush()
        self._requests.reply(reply)

    def _handle_deadlines(self, woke_ms: float) -> None:
        # By the time of the poll: a stroke that came while we were busy has not been seen yet.
        self._pages.wake_those_due(woke_ms)
        self._lessons.wake(woke_ms)
        self._watchdog.feed_if_due(woke_ms)
        if self._replay:
            self._replay.start_if_due(self._pen_source, woke_ms)

    def _reload(self) -> None:
        """Swap the model and the config together, or leave both as they are."""
        try:
            config, catalogue = read_setup(self._source)
            for key in _NEED_RESTART:
                if getattr(config, key) != getattr(self._config, key):
                    raise ConfigError(f"a change of {key!r} needs a restart")
            if key_files(config.remote) != self._keys:  # only a restart throws a revoked client out
                raise ConfigError("a change of CURVE keys needs a restart")
            self._pages.reload(catalogue, config.page)
        except SketchdError as error:
            log.error("not reloaded: %s", error)
            raise
        self._config = config
        self._pens.bind(config.buttons)
        self._pen_source.configure(config.pen)
        self._counters.reloads += 1
        log.info("reloaded, with model %s", catalogue.bare(None).id)
        self._announce_status()

    def _announce_status(self) -> None:
        self._publisher.publish(None, self._status())

    def _status(self) -> Status:
        catalogue = self._pages.catalogue
        model = catalogue.model_for(PageSettings())
        return Status(
            version=__version__,
            model=ModelStatus(
                model.id,
                self._config.model,
                model.all_labels,
                model.manifest.shapeless,
                catalogue.default_name,
            ),
            devices=self._pens.devices(),
            problems=self._pens.problems(),
            pages=self._pages.names(),
            counters=self._counters,
            taught=dict(Counter(each.label for each in model.taught.known)),
            vocabularies=self._teacher.counts(),
            lesson=self._lessons.latest,
        )


def _now_ms() -> float:
    return time.monotonic() * 1000
