"""Typing at one device, with no session in between."""

from hassil import Intents, recognize_all

from ownwords.frames import Frame


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


class Talk:
    def __init__(self, device):
        self.device = device
        self.grammar = Intents.from_dict(device.grammar())

    def frames(self, text):
        return {
            Frame(
                r.intent.name,
                {
                    k: str(int(e.value) if isinstance(e.value, float) else e.value)
                    for k, e in r.entities.items()
                },
            )
            for r in recognize_all(text, self.grammar)
        }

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
