from homeassistant.config_entries import ConfigFlow


class RecordedSatelliteFlow(ConfigFlow, domain="recorded_satellite"):
    async def async_step_user(self, user_input=None):
        return self.async_create_entry(title="Recorded", data={})
