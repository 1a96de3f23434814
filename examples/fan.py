from ownwords.devices import Device, Outcome
from ownwords.frames import Frame, Schema

SPEEDS = ("off", "slow", "fast")


class Fan(Device):
    schema = Schema("fan", types={"speed": SPEEDS}, frames={"fan": {"speed": "speed"}})
    speed = "off"

    def perform(self, frame):
        before, self.speed = self.speed, frame.slots["speed"]  # Drive the real fan here.
        return Outcome(f"Fan {self.speed}.", undo=lambda: setattr(self, "speed", before))

    def resolve(self, frame):  # A command that leaves out the speed becomes a question.
        return (frame,) if frame.slots else tuple(Frame("fan", {"speed": speed}) for speed in SPEEDS)

    def grammar(self):  # Optional: sentences that work before anything is taught.
        return {
            "language": "en",
            "intents": {"fan": {"data": [{"sentences": ["[turn the] fan {speed}"]}]}},
            "lists": {"speed": {"values": list(SPEEDS)}},
        }
