"""What the computer's actions and keys are called."""

from ownwords.locale import msg

CLICKS = {
    "left": msg("Left click"),
    "double": msg("Double click"),
    "right": msg("Right click"),
    "middle": msg("Middle click"),
}
LABELS = {
    **{f"{kind}_click": label for kind, label in CLICKS.items()},
    "pointer_up": msg("Pointer up"),
    "pointer_down": msg("Pointer down"),
    "pointer_left": msg("Pointer left"),
    "pointer_right": msg("Pointer right"),
    "scroll_up": msg("Scroll up"),
    "scroll_down": msg("Scroll down"),
    "scroll_left": msg("Scroll left"),
    "scroll_right": msg("Scroll right"),
    "nudge_up": msg("Nudge up"),
    "nudge_down": msg("Nudge down"),
    "nudge_left": msg("Nudge left"),
    "nudge_right": msg("Nudge right"),
    "stop_pointer": msg("Stop pointer"),
    "start_dragging": msg("Start dragging"),
    "drop": msg("Drop"),
    "press_key": msg("Press a key"),
}
KEY_NAMES = {
    "enter": msg("key|enter"),
    "space": msg("key|space"),
    "tab": msg("key|tab"),
    "escape": msg("key|escape"),
    "backspace": msg("key|backspace"),
    "delete": msg("key|delete"),
    "home": msg("key|home"),
    "end": msg("key|end"),
    "up arrow": msg("key|up arrow"),
    "down arrow": msg("key|down arrow"),
    "left arrow": msg("key|left arrow"),
    "right arrow": msg("key|right arrow"),
    "page up": msg("key|page up"),
    "page down": msg("key|page down"),
    "volume up": msg("key|volume up"),
    "volume down": msg("key|volume down"),
    "shift tab": msg("key|shift tab"),
    "play": msg("key|play"),
}
