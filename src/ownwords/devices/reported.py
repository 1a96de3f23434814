"""A device that is only a schema."""

from ownwords.devices.device import Device, Outcome
from ownwords.frames import Frame, Schema


class Reported(Device):
    """Frames that nothing here can do. Whoever reads the `acted` events does them."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def perform(self, frame: Frame) -> Outcome:
        return Outcome(self.describe(frame))
