"""The main loop. It alone owns the pages and the sockets; other threads only hand it pen events.

It sleeps until a socket, a pen or a signal wakes it, or until a page or the watchdog falls due. What
arrives joins a queue, and starts when `Slices` allows.
"""

import gc
import logging
import math
import os
import signal
import time
from collections import Counter
from collections.abc import Container
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain

import zmq

from sketchd import __version__
from sketchd.errors import SketchdError
from sketchd.pen.events import SourceEvent
from sketchd.pen.handover import weight_of
from sketchd.pen.source import REPLAY_ID, PenSource
from sketchd.places import ipc_path
from sketchd.protocol import PEN_PAGE_PREFIX, Counters, ModelStatus, PageSettings, PenTravelled, Status
from sketchd.service.binding import bound_locally, bound_remotely, key_files
from sketchd.service.budget import Budget
from sketchd.service.config import ConfigSource, read_setup
from sketchd.service.control import Control
from sketchd.service.errors import ConfigError
from sketchd.service.jobs import job_of
from sketchd.service.lessons import Lessons
from sketchd.service.notify import Watchdog, notify
from sketchd.service.pages import Pages
from sketchd.service.pens import Pens
from sketchd.service.publisher import Publisher
from sketchd.service.queues import Queues
from sketchd.service.replay import Replay
from sketchd.service.request_socket import Incoming, RequestSocket
from sketchd.service.signals import signal_pipe
from sketchd.service.slices import SLICE_S, Job, Length, Slices
from sketchd.service.teacher import Teacher
from sketchd.service.teaching_control import TeachingControl

log = logging.getLogger(__name__)

_NEED_RESTART = ("publish", "control", "remote", "device")
_LONGEST_JOB_S = 600  # no request takes this long, so one that does is stuck, and the watchdog goes unfed
_MOST_WAITING_PEN_POINTS = 64_000  # 1.5 MB; further ink stays in the pens' own queue, which is bounded too
_TEACHING = Job(Length.LONG)


def serve(source: ConfigSource, replay: Replay | None = None) -> None:
    """Run until SIGTERM or SIGINT."""
    with ExitStack() as stack:
        signals = stack.enter_context(signal_pipe(signal.SIGTERM, signal.SIGINT, signal.SIGHUP))
        Daemon(source, replay, signals, stack).run()


class Daemon:
    def __init__(self, source: ConfigSource, replay: Replay | None, signals: int, stack: ExitStack) -> None:
        """Whatever has to be closed is left on `stack`."""
        self._source = source
        self._slices = Slices(self._take_turn)
        self._config, catalogue = read_setup(source, self._slices)
        self._counters = Counters()
        self._watchdog = Watchdog()
        self._keys = key_files(self._config.remote)
        self._open_sockets(stack)
        unitless = [PEN_PAGE_PREFIX + REPLAY_ID] if replay and not replay.is_in_mm else []
        self._pages = Pages(catalogue, self._config.page, self._publisher.publish, unitless, self._slices)
        self._teacher = Teacher(self._pages, self._announce_status, self._slices)
        self._lessons = Lessons(self._teacher, self._announce_status)
        self._pens = Pens(self._pages, self._publisher, self._counters, self._config.buttons, self._lessons)
        self._pen_source = stack.enter_context(PenSource(self._config.devices, self._config.pen))
        self._budget = Budget(
            self._config.memory_mb,
            self._pages,
            self._pens.page_names,
            self._publisher.backlog,
            self._requests,
            self._slices,
        )
        self._control = Control(
            self._pages,
            self._publisher,
            self._counters,
            TeachingControl(self._pages, self._teacher, self._lessons),
            self._status,
            self._reload,
            self._budget,
            self._slices,
        )
        self._waiting_requests = Queues(self._slices, partial(job_of, pages=self._pages), self._answer)
        self._waiting_pens = Queues(self._slices, self._job_of_pen, self._handle_pen)
        self._waiting_pen_points = 0
        self._replay = replay
        self._signal_pipe, self._signals = signals, set[int]()
        self._connections = self._publisher.backlog.connections, self._requests.replies.connections
        self._poller = zmq.Poller()
        for pollable in (
            signals,
            self._pen_source.fileno(),
            self._publisher.socket,
            self._requests.socket,
            *(connections.monitor for connections in self._connections),
        ):
            self._poller.register(pollable, zmq.POLLIN)

    def run(self) -> None:
        gc.freeze()  # a full collection holds the GIL, so spare it all that start-up made
        log.info("ready: publishing on %s, control on %s", self._config.publish, self._config.control)
        if self._replay and self._replay.awaits_client:
            log.info("the replay starts when a client connects, such as `sketchd listen`")
        notify("READY=1")
        try:
            while self._handle_signals():
                self._take_turn(self._timeout_ms())
            self._poller.unregister(self._pen_source.fileno())
            self._pen_source.close()
            while self._take_pen_events() or self._waiting_pens.serve_one():
                pass  # strokes that were drawn in time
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
        if self._config.remote and not ipc_path(self._config.control):
            self._requests.expect_credentials()  # the authenticator sees TCP clients on loopback too
        stack.enter_context(bound_locally(self._requests.socket, self._config.control))
        if self._config.remote:
            self._requests.expect_credentials()
            stack.enter_context(
                bound_remotely(self._config.remote, self._publisher.socket, self._requests.socket)
            )

    def _timeout_ms(self) -> int | None:
        if self._waiting_requests or self._waiting_pens:
            return 0
        replay_ms = self._replay.deadline_ms if self._replay else math.inf
        deadline_ms = min(
            self._pages.next_deadline_ms(), self._lessons.deadline_ms, self._watchdog.deadline_ms, replay_ms
        )
        return None if deadline_ms == math.inf else max(0, math.ceil(deadline_ms - _now_ms()))

    def _take_turn(self, timeout_ms: int | None = 0) -> bool:
        """Also runs between the slices of long work. Returns whether there was anything to do."""
        ready = dict(self._poller.poll(timeout_ms))
        woke_ms = _now_ms()
        has_read = self._read(ready, woke_ms)
        self._handle_deadlines(woke_ms)
        has_served = self._serve_pens() | self._waiting_requests.serve_one()
        self._publisher.flush()
        self._budget.enforce()
        return has_read or has_served

    def _read(self, ready: Container[object], woke_ms: float) -> bool:
        """Returns whether any work has arrived."""
        requests, subscriptions = self._requests.socket, self._publisher.socket
        if self._signal_pipe in ready:
            self._signals.update(os.read(self._signal_pipe, 256))
        for connections in self._connections:
            if connections.monitor in ready:
                connections.follow()
        if subscriptions in ready:
            self._handle_subscriptions()
        if self._replay and (requests in ready or subscriptions in ready):
            self._replay.meet_client(woke_ms)
        received = self._requests.receive() if requests in ready else []
        for request in received:
            self._waiting_requests.add(request.client, request)
        return (self._pen_source.fileno() in ready and self._take_pen_events()) or bool(received)

    def _handle_signals(self) -> bool:
        """Only between jobs. Returns whether to carry on."""
        while self._signals == {signal.SIGHUP}:
            self._signals.clear()
            with suppress(SketchdError), self._slices.doing(Job(Length.LONG)):  # it is in the log
                self._reload()
            self._publisher.flush()
        return not self._signals

    def _handle_subscriptions(self) -> None:
        subscribed = self._publisher.read_subscriptions()
        self._pen_source.want_moves(self._publisher.is_wanted(PenTravelled.topic))
        if subscribed:
            self._announce_status()

    def _take_pen_events(self) -> bool:
        """Returns whether there were any."""
        events = self._pen_source.take() if self._waiting_pen_points < _MOST_WAITING_PEN_POINTS else []
        for pen_id, event in events:
            self._waiting_pens.add(pen_id, (pen_id, event))
            self._waiting_pen_points += weight_of(event)
        return bool(events)

    def _serve_pens(self) -> bool:
        """For up to a slice. Returns whether there was anything to do."""
        until, has_served = time.monotonic() + SLICE_S, False
        while time.monotonic() < until and self._waiting_pens.serve_one():
            has_served = True
        return has_served

    def _job_of_pen(self, waiting: tuple[str, SourceEvent]) -> Job:
        pen_id, _ = waiting
        may_teach = self._lessons.takes(pen_id)
        return Job(Length.LONG if may_teach else Length.STROKE, PEN_PAGE_PREFIX + pen_id)

    def _handle_pen(self, waiting: tuple[str, SourceEvent]) -> None:
        pen_id, event = waiting
        self._waiting_pen_points -= weight_of(event)
        if self._pens.handle(pen_id, event, _now_ms()):
            self._announce_status()
        self._publisher.flush()

    def _answer(self, request: Incoming) -> None:
        reply = self._control.answer(request, _now_ms())
        self._publisher.flush()
        self._requests.reply(request, reply)

    def _handle_deadlines(self, woke_ms: float) -> None:
        # Waiting strokes come first: one that came while we were busy may have come before the pause.
        waiting = chain(self._waiting_requests.next_jobs(), self._waiting_pens.next_jobs())
        self._pages.wake_those_due(woke_ms, but=(job.page for job in waiting if job.length == Length.STROKE))
        is_lesson_due = self._lessons.deadline_ms <= woke_ms and not self._waiting_pens
        if is_lesson_due and self._slices.may_start(_TEACHING):
            with self._slices.doing(_TEACHING):
                self._lessons.wake(woke_ms)
        if self._slices.busy_for_s < _LONGEST_JOB_S:
            self._watchdog.feed_if_due(woke_ms)
        if self._replay:
            self._replay.start_if_due(self._pen_source, woke_ms)

    def _reload(self) -> None:
        """Swap the model and the config together, or leave both as they are."""
        try:
            config, catalogue = self._slices.aside(partial(read_setup, self._source, self._slices))
            for key in _NEED_RESTART:
                if getattr(config, key) != getattr(self._config, key):
                    raise ConfigError(f"a change of {key!r} needs a restart")
            if key_files(config.remote) != self._keys:  # only a restart throws a revoked client out
                raise ConfigError("a change of CURVE keys needs a restart")
            self._pages.reload(catalogue, config.page)
        except SketchdError as error:
            log.error("not reloaded: %s", error)
            raise
        self._config, self._budget.limit_mb = config, config.memory_mb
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
