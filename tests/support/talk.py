"""Typing at one device, with no session in between."""

from ownwords.grammar import Grammar


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


class Talk:
    def __init__(self, device):
        self.device = device
        self.grammar = Grammar({device.schema.name: device.grammar()})

    def frames(self, text):
        return {match.frame for match in self.grammar.parse(text)}

    def frame(self, text):
        (frame,) = self.frames(text)
        return frame

    def actions(self, text):
        return self.device.resolve(self.frame(text))

    def options(self, text):
        """What a question would offer, in words."""
        options = [self.device.describe(action) for action in self.actions(text)]
        self.device.asking(self.frame(text))
        return options

    def do(self, text):
        (action,) = self.actions(text)
        return self.device.perform(action)

    def refusal(self, text):
        assert self.actions(text) == ()
        return self.device.why_not(self.frame(text))
