"""Someone who talks to the page in Chromium, in a synthetic voice."""

from itertools import cycle, islice

from support.speech import say

MANNERS = ((140, 46), (150, 53), (135, 49), (143, 51))
"""Speed and pitch. Nobody says a thing twice alike, and whoever is not understood says it again."""


class Speaker:
    """`after_each` is called once each utterance has been dealt with."""

    def __init__(self, session, window, voice="en-us", after_each=lambda: None):
        self._session, self._window, self._voice, self._after_each = session, window, voice, after_each
        self._manners, self.events = cycle(MANNERS), []
        session.configure(pause=1)  # so as not to wait long for more, after words that mean nothing yet
        session.subscribe(self.events.append)

    def of(self, *kinds, since=0):
        return [event for event in self.events[since:] if event["type"] in kinds]

    def say(self, words, *kinds, wanted=lambda event: True):
        """Until it leads to a `wanted` event of one of those kinds, which is given."""
        for manner in islice(self._manners, len(MANNERS)):
            if found := next(filter(wanted, self.of(*kinds, since=self._say_once(words, manner))), None):
                return found
        raise AssertionError(f"{words} never led to {kinds}, but to {self.of('heard')[-len(MANNERS) :]}")

    def _say_once(self, words, manner):
        before = len(self.events)
        self._window.speak(say(words, self._voice, *manner))
        self._window.until(lambda: self.of("heard", "steer", since=before))
        self._session.wait()
        self._window.settle()
        self._after_each()
        return before
