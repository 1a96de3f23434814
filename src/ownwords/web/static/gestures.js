// Browsers allow sound, speech and a wake lock only once someone has pressed something, and Safari only then.

/** `act` is called inside every press. */
export function onGesture(act) {
  for (const type of ["click", "touchend", "keydown"]) addEventListener(type, act, true);
}
