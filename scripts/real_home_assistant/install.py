"""Install a real Home Assistant for the end-to-end tests, in an environment of its own.

    python scripts/real_home_assistant/install.py

It goes into $OWNWORDS_TEST_HA, or else `.venv-home-assistant` in the checkout, and takes 1.3 GB. A finished
install is reused. Run it with the Python that `.python-version` names.
"""

import json
import os
import re
import subprocess
import venv
from pathlib import Path

VERSION = "2026.12.4"
# What the integrations that we load import. Home Assistant's own manifests say which versions.
LIBRARIES = (
    *("aiogithubapi", "aiohasupervisor", "av", "cronsim", "fnv-hash-fast", "gazetteer-matcher", "ha-ffmpeg"),
    *("hassil", "home-assistant-intents", "infrared-protocols", "mutagen", "numpy", "psutil-home-assistant"),
    *("pymicro-vad", "pyspeex-noise", "pyturbojpeg", "rf-protocols", "securetar", "sqlalchemy", "wyoming"),
)
# Without a frontend it boots into recovery mode. The tests never open it, so any recent one will do.
FRONTEND = "home-assistant-frontend"


def folder() -> Path:
    return Path(os.environ.get("OWNWORDS_TEST_HA") or Path(__file__).parents[2] / ".venv-home-assistant")


def python() -> Path:
    return folder() / "bin" / "python"


def installed() -> bool:
    return (folder() / f"installed-{VERSION}").exists()


def pinned_libraries() -> list[str]:
    """LIBRARIES, at the versions that the installed Home Assistant asks for."""
    pins = {}
    for manifest in folder().glob("lib/*/site-packages/homeassistant/components/*/manifest.json"):
        for requirement in json.loads(manifest.read_bytes()).get("requirements", ()):
            pins[re.split(r"[=<>\[]", requirement)[0].lower().replace("_", "-")] = requirement
    return [pins.get(name, name) for name in LIBRARIES]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def main() -> None:
    if not installed():
        if not python().exists():
            venv.create(folder(), with_pip=True, symlinks=True)
        run(python(), "-m", "pip", "install", "-q", "uv")
        # Compiling every one of its thousands of integrations would take longer than the tests.
        install = (python(), "-m", "uv", "pip", "install", "-q", "--python", python())
        run(*install, f"homeassistant=={VERSION}")
        run(*install, f"homeassistant=={VERSION}", FRONTEND, *pinned_libraries())
        (folder() / f"installed-{VERSION}").touch()
    print(f"Home Assistant {VERSION} is in {folder()}")


if __name__ == "__main__":
    main()
