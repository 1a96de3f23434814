"""It hears a file of raw audio when its service `hear` is called, and its attributes show what it said."""

import asyncio
from pathlib import Path

from homeassistant.components.assist_pipeline import PipelineStage
from homeassistant.components.assist_satellite import (
    AssistSatelliteConfiguration,
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)
from homeassistant.core import SupportsResponse


async def async_setup_entry(hass, entry, async_add_entities):
    satellite = RecordedSatellite()
    async_add_entities([satellite])
    hass.services.async_register(
        "recorded_satellite", "hear", satellite.hear, supports_response=SupportsResponse.ONLY
    )


class RecordedSatellite(AssistSatelliteEntity):
    _attr_name = _attr_unique_id = "Recorded"
    _attr_supported_features = (
        AssistSatelliteEntityFeature.ANNOUNCE | AssistSatelliteEntityFeature.START_CONVERSATION
    )

    async def hear(self, call):
        """Gives the pipeline's answer."""

        async def stream():
            yield await asyncio.to_thread(Path(call.data["path"]).read_bytes)

        self._events = {}
        await self.async_accept_pipeline_from_satellite(stream(), end_stage=PipelineStage.INTENT)
        return self._events.get("intent-end", {}).get("intent_output") or self._events["error"]

    def on_pipeline_event(self, event):
        self._events[event.type] = event.data

    async def async_announce(self, announcement):
        self._attr_extra_state_attributes = {"said": announcement.message, "listens": False}

    async def async_start_conversation(self, announcement):
        self._attr_extra_state_attributes = {"said": announcement.message, "listens": True}

    def async_get_configuration(self):
        return AssistSatelliteConfiguration([], [], 0)

    async def async_set_configuration(self, config):
        raise NotImplementedError
