"""Ways of working the page: a pointer, or a single switch."""

MOST_PRESSES = 12

# The highlight moves by its own timer, quickly, and stops where a user would press. So the test has a
# user's reach, and no reaction time for a busy machine to spoil.
AWAIT_HIGHLIGHT = """async (target) => {
  const { preferences } = await import("/static/state.js");
  const { pauseScanning } = await import("/static/access/scanning.js");
  const pace = (seconds) => {
    preferences.scanSeconds = seconds;
    pauseScanning(true);
    pauseScanning(false);
  };
  return new Promise((found) => {
    const watcher = new MutationObserver(() => {
      const lit = [...document.querySelectorAll("[data-highlight]")];
      const look = lit[0]?.dataset.highlight;
      const holdsTarget = lit.some((element) => element.contains(target));
      if (look === "resting" || (look === "leave" ? !holdsTarget : holdsTarget)) {
        watcher.disconnect();
        pace(3600);
        found(look);
      }
    });
    watcher.observe(document.body, { subtree: true, attributeFilter: ["data-highlight"] });
    pace(0.01);
  });
}"""


class Pointer:
    def __init__(self, window):
        window.enter()

    def press(self, control):
        control.click()

    def write(self, field, text):
        field.fill(text)


class Scanner:
    """One switch on a page that is already scanning. It sends Space, unless `close` does something else."""

    def __init__(self, window, close=None):
        self.window = window
        self._close = close or (lambda: window.page.keyboard.press("Space"))

    def reach(self, control):
        for _ in range(MOST_PRESSES):
            if control.evaluate(AWAIT_HIGHLIGHT) == "control":
                return
            if control.evaluate("(it) => !!it.closest('.question')"):
                self.window.page.wait_for_timeout(500)  # a press right after a question appears is ignored
            self._close()
        raise AssertionError(f"scanning does not reach {control}")

    def press(self, control):
        self.reach(control)
        self._close()

    def write(self, field, text):
        self.press(field)
        keyboard = self.window.page.locator("#keyboard")
        for key in [*("Space" if letter == " " else letter for letter in text), "Done"]:
            self.press(keyboard.get_by_role("button", name=key, exact=True))


class Switch(Scanner):
    """Sends Space and nothing else, from the first screen on."""

    def __init__(self, window):
        super().__init__(window)
        window.prefer(repeatSeconds=0)
        self._close()
        self._close()
        window.shows("Listening")
