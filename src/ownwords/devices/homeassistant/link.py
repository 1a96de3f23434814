"""Stay connected to Home Assistant, and keep a current copy of its home and states."""

import logging
import threading
import time
from collections.abc import Callable

from ownwords.devices.homeassistant.actions import DOMAINS
from ownwords.devices.homeassistant.connection import (
    LOST,
    PING_TIMEOUT,
    BadTokenError,
    Connection,
    Json,
    UnreachableError,
)
from ownwords.devices.homeassistant.home import KEEP_SETTINGS, EntityState, Home, domain_of, members_of
from ownwords.devices.homeassistant.registry import SATELLITE, read_exposed, read_home
from ownwords.devices.homeassistant.settings import Settings
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg, sentences

RETRY_DELAYS: tuple[Seconds, ...] = (0.5, 1, 2, 3, 5)
REFRESH_INTERVAL: Seconds = 0.5
"""Changes are gathered for this long, so that a burst of them costs one reload and one redraw."""
EXPOSURE_INTERVAL: Seconds = 30
"""Exposing an entity that has no registry entry raises no event, so that is polled."""

WATCHED_DOMAINS = DOMAINS | {SATELLITE, "group", "person"}
HOME_EVENTS = (
    *(f"{registry}_registry_updated" for registry in ("entity", "device", "area", "floor", "label")),
    "core_config_updated",
)

log = logging.getLogger(__name__)


class Link:
    """`on_home` gets each home read, `on_event` each state change and service call, `on_change` the rest."""

    def __init__(
        self,
        settings: Settings,
        on_home: Callable[[Home], None],
        on_event: Callable[[Json], None],
        on_change: Callable[[], None],
    ) -> None:
        self.settings = settings
        self.states: dict[str, EntityState] = {}
        self.last_on: dict[str, EntityState] = {}
        """How each light and fan was before it was last turned off."""
        self.user: Json = {}
        self.problem: str | None = msg("Connecting to Home Assistant at {address}.", address=settings.address)
        """Why commands cannot be carried out now, or None if they can."""
        self.tried = threading.Event()
        """Set once the first attempt to connect in the background has ended, either way."""
        self._on_home, self._on_event, self._on_change = on_home, on_event, on_change
        self._connection: Connection | None = None
        self._exposed: frozenset[str] | None = None
        self._stale = False
        self._reloading, self._news = threading.Lock(), threading.Condition()
        self._wake, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="home-assistant", daemon=True)

    @property
    def admin(self) -> bool:
        return bool(self.user.get("is_admin"))

    @property
    def closed(self) -> bool:
        return self._stop.is_set()

    def connect(self) -> None:
        """Connect and read the home now, or raise OwnwordsError."""
        connection = Connection(self.settings, self._wake.set)
        try:
            self.user = connection.ask("auth/current_user")
            for event in ("state_changed", *HOME_EVENTS, *(["call_service"] if self.admin else [])):
                connection.subscribe("subscribe_events", self._receive, event_type=event)
            self._reload(connection)
        except BaseException:
            connection.close()
            raise
        self._connection, self.problem = connection, None

    def start(self) -> None:
        """Keep connected from now on, in the background."""
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._wake.set()
        self.notify()
        if self._connection:
            self._connection.close()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(1)  # one that is waiting on the network ends by itself, and tells nobody

    def ready(self) -> Connection:
        """A connection that has answered this moment, with the home up to date.

        A command written to a connection that has silently stalled would be delivered whenever it recovers.
        """
        try:
            if (connection := self._connection) is None:
                raise UnreachableError(self.problem)
            try:
                connection.ask("ping", timeout=PING_TIMEOUT)
            except UnreachableError:
                connection.close()
                raise
            if self._stale or self._reloading.locked():
                self._reload(connection)
        except UnreachableError as error:
            raise UnreachableError(sentences(error.args[0], msg("Nothing was done."))) from None
        return connection

    def wait_for(self, condition: Callable[[], bool], seconds: Seconds) -> None:
        """Until it holds or the connection ends. It is tried whenever a state changes, and on `notify`."""
        with self._news:
            self._news.wait_for(lambda: self.problem or self.closed or condition(), seconds)

    def notify(self) -> None:
        with self._news:
            self._news.notify_all()

    def _run(self) -> None:
        failures = 0
        while not self._stop.is_set():
            try:
                if self._connection is None:
                    self.connect()
                failures = 0
                self.tried.set()
                self._follow()
            except BadTokenError as error:
                # Trying again would get this machine banned by Home Assistant.
                self._fail(error.args[0])
                return
            except OwnwordsError as error:
                self._fail(error.args[0])
            except Exception:
                log.exception("Home Assistant's answer could not be understood")
                self._fail(msg("Home Assistant's answer could not be understood. It may need updating."))
            self._stop.wait(RETRY_DELAYS[min(failures, len(RETRY_DELAYS) - 1)])
            failures += 1

    def _follow(self) -> None:
        polled = time.monotonic()
        self._wake.set()
        while (connection := self._connection) and not connection.closed and not self._stop.is_set():
            if self.admin and time.monotonic() - polled >= EXPOSURE_INTERVAL:
                polled = time.monotonic()
                if read_exposed(connection) != self._exposed:
                    self._stale = True
                    self._wake.set()
            if self._wake.wait(EXPOSURE_INTERVAL) and not connection.closed:
                self._wake.clear()
                if self._stale:
                    self._reload(connection)
                self._on_change()
                self._stop.wait(REFRESH_INTERVAL)
        raise UnreachableError(LOST)

    def _fail(self, problem: str) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()
        if problem != self.problem:
            self.problem = problem
            self.notify()
            if not self._stop.is_set():
                self._on_change()
        self.tried.set()

    def _reload(self, connection: Connection) -> None:
        with self._reloading:
            self._stale = False  # first, so that a change made during the reading is not missed
            try:
                home = self._read(connection)
                if not self._stop.is_set():
                    self._on_home(home)
            except BaseException:
                self._stale = True
                raise

    def _read(self, connection: Connection) -> Home:
        config = connection.ask("get_config")
        if config["state"] != "RUNNING":
            # Entities that have not loaded yet would look removed.
            raise UnreachableError(msg("Home Assistant is starting or stopping."))
        connection.ask("get_states", in_order=self._replace_states)
        self._exposed = read_exposed(connection) if self.admin else None
        return read_home(connection, config, dict(self.states), self._exposed)

    def _replace_states(self, states: list[EntityState]) -> None:
        """In place, because an action that is under way holds on to the mapping."""
        watched = {s["entity_id"]: s for s in states if domain_of(s["entity_id"]) in WATCHED_DOMAINS}
        for entity_id in self.states.keys() - watched.keys():
            del self.states[entity_id]
        self.states.update(watched)

    def _receive(self, event: Json) -> None:
        data = event["data"]
        if event["event_type"] == "call_service":
            self._on_event(event)
            return
        if "entity_id" in data and domain_of(data["entity_id"]) not in WATCHED_DOMAINS:
            return
        if event["event_type"] == "state_changed":
            if data["new_state"]:
                self.states[data["entity_id"]] = data["new_state"]
            else:
                self.states.pop(data["entity_id"], None)
            old = data["old_state"]
            if old and old["state"] == "on" and domain_of(old["entity_id"]) in KEEP_SETTINGS:
                self.last_on[old["entity_id"]] = old
            self.notify()
            self._on_event(event)
            if _identity(old) != _identity(data["new_state"]):
                self._stale = True
        # Media players rewrite their features as they play, and those are read from their states.
        elif not data.get("changes") or set(data["changes"]) - {"capabilities", "supported_features"}:
            self._stale = True
        self._wake.set()


def _identity(state: EntityState | None) -> object:
    """The parts of a state that the home is built from."""
    if state is None:
        return None
    return (
        state["attributes"].get("friendly_name"),
        state["attributes"].get("device_class"),
        members_of(state),
    )
