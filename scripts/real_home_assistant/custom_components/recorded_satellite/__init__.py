"""A voice satellite for the tests. It runs inside Home Assistant, as a real one's integration does."""


async def async_setup(hass, config):
    if not hass.config_entries.async_entries("recorded_satellite"):
        hass.async_create_task(
            hass.config_entries.flow.async_init("recorded_satellite", context={"source": "user"})
        )
    return True


async def async_setup_entry(hass, entry):
    await hass.config_entries.async_forward_entry_setups(entry, ["assist_satellite"])
    return True
