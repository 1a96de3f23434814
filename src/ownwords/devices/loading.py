"""Loading a developer's own device by name."""

import inspect
import pkgutil
import runpy
from typing import Any

from ownwords.devices.device import Device
from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.naming import plain
from ownwords.profile import Profile


def load_device(name: str, profile: Profile) -> Device:
    """Make the device that `module:Class` or `file.py:Class` names, which runs that code.

    A constructor that has a parameter called `profile` is given the profile, to keep its state in.
    """
    source, _, attribute = name.rpartition(":")
    if not source or not attribute.isidentifier():
        raise OwnwordsError(f"{name!r} does not name a device; write module:Class or file.py:Class")
    try:
        make: Any = _names_in(source).get(attribute)
        if not callable(make):
            raise OwnwordsError(f"{source} has no class {attribute!r}")
        device = make(profile=profile) if "profile" in inspect.signature(make).parameters else make()
    except OwnwordsError as error:
        raise OwnwordsError(f"{name}: {error}") from error
    except Exception as error:
        raise OwnwordsError(f"{name}: {type(error).__name__}: {error}") from error
    if not isinstance(device, Device):
        raise OwnwordsError(f"{name}: not a subclass of ownwords.devices.Device")
    if not isinstance(getattr(device, "schema", None), Schema):
        raise OwnwordsError(f"{name}: a device needs a `schema`, which is a Schema")
    return device


def is_name_taken(profile: Profile, device: Device) -> bool:
    """Whether adding `device` would replace a different one that only has the same name."""
    return any(
        stored.name == device.schema.name and set(map(plain, stored.frames)).isdisjoint(device.schema.frames)
        for stored in profile.devices()
    )


def _names_in(source: str) -> dict[str, Any]:
    return runpy.run_path(source) if source.endswith(".py") else vars(pkgutil.resolve_name(source))
