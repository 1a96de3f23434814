"""The values that settings take, and the nearest one to whatever a slider or colour wheel gave."""

import colorsys
import math
from collections.abc import Sequence

# The CSS colours that Home Assistant's sentences name.
COLORS = {
    "white": (255, 255, 255),
    "red": (255, 0, 0),
    "orange": (255, 165, 0),
    "yellow": (255, 255, 0),
    "green": (0, 128, 0),
    "turquoise": (64, 224, 208),
    "blue": (0, 0, 255),
    "purple": (128, 0, 128),
    "pink": (255, 192, 203),
    "brown": (165, 42, 42),
    "black": (0, 0, 0),
    "gray": (128, 128, 128),
    "gold": (255, 215, 0),
    "cyan": (0, 255, 255),
    "lime": (0, 255, 0),
    "magenta": (255, 0, 255),
    "beige": (245, 245, 220),
    "coral": (255, 127, 80),
    "lavender": (230, 230, 250),
    "crimson": (220, 20, 60),
    "goldenrod": (218, 165, 32),
    "skyblue": (135, 206, 235),
}
WHEEL = tuple(COLORS)[:9]
"""What a light can look like. The rest differ from one of these only in brightness, or hardly at all."""

TYPES: dict[str, tuple[str, ...]] = {
    "percent": tuple(map(str, range(101))),
    "degrees": tuple(f"{halves / 2:g}" for halves in range(201)),
    "kelvin": tuple(map(str, range(1000, 10001, 100))),
    "color": tuple(COLORS),
    "step": ("up", "down", *map(str, range(-100, 101))),
}


def nearest_percent(percent: float) -> str:
    """Nobody hits the same spot on a slider twice, and a word needs one meaning: 47 and 52 are both 50."""
    exact = round(percent)
    return str(exact if exact % 5 == 0 else max(round(percent / 10) * 10, 1))


def nearest_degrees(degrees: float) -> str:
    return f"{round(degrees * 2) / 2:g}"


def nearest_kelvin(kelvin: float) -> str:
    return str(round(kelvin / 100) * 100)


def nearest_color(rgb: Sequence[float]) -> str:
    return min(WHEEL, key=lambda name: color_distance(COLORS[name], rgb))


def color_distance(first: Sequence[float], second: Sequence[float]) -> float:
    """By hue and saturation alone, because a light's brightness is a setting of its own."""
    return math.dist(_brightest(first), _brightest(second))


def rgb_of(hue: float, saturation: float) -> tuple[float, ...]:
    """Home Assistant gives hue in degrees and saturation in percent."""
    return colorsys.hsv_to_rgb(hue / 360, saturation / 100, 1)


def _brightest(rgb: Sequence[float]) -> list[float]:
    return [channel / (max(rgb) or 1) for channel in rgb]
