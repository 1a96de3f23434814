// Settings. Those about listening are kept in the profile; those about pressing and looks, in this browser.

import { command, refreshReports, report } from "../connection.js";
import { button, choice, confirmFirst, heading, section, YES_OR_NO } from "../controls.js";
import { h } from "../dom.js";
import { startMicrophone, stopMicrophone } from "../microphone.js";
import { chosenVoice, localVoices, NO_VOICE, speak } from "../sound.js";
import { prefer, preferences, state } from "../state.js";

const SWITCHES = [
  [0, "Off"],
  [1, "One switch"],
  [2, "Two switches"],
];

const seconds = (...values) => values.map((value) => [value, value ? `${value} s` : "Off"]);

/** A value that was set some other way, such as on the command line, is shown among the usual ones. */
function shared(name, title, help, options) {
  const current = state.settings[name];
  const usual = current === undefined || options.some(([value]) => value === current);
  const all = usual ? options : [...options, [current, String(current)]];
  return choice(title, help, all, current, (value) => command("configure", { [name]: value }));
}

function own(name, title, help, options) {
  return choice(title, help, options, preferences[name], (value) => prefer({ [name]: value }));
}

function listening() {
  const { microphones } = state;
  const useMicrophone = (microphoneId) => {
    prefer({ microphoneId });
    startMicrophone();
  };
  const named = microphones.map(({ deviceId, label }) => [deviceId, label]);
  return section(
    "Listening",
    choice("Microphone on", null, YES_OR_NO, preferences.microphoneOn, (on) =>
      on ? startMicrophone() : stopMicrophone(),
    ),
    named.length > 1 &&
      choice("Which microphone", null, named, preferences.microphoneId ?? named[0][0], useMicrophone),
    shared("hands_free", "When to listen", null, [
      [true, "Hands-free"],
      [false, "After one press"],
    ]),
    shared(
      "caution",
      "How careful to be",
      "More careful means more questions and fewer mistakes. Risky things always ask.",
      [
        [0.25, "Bold"],
        [0.5, "Balanced"],
        [0.75, "Careful"],
        [1, "Very careful"],
      ],
    ),
    shared(
      "pause",
      "Pause allowed inside a command",
      "It also learns how long your pauses are.",
      seconds(2, 4, 5.5, 10, 15),
    ),
    shared(
      "only_my_voice",
      "Only my voice",
      "A command in another voice is asked about, even in plain English.",
      YES_OR_NO,
    ),
    shared("teach_by_doing", "Learn when I say something and then do it", null, YES_OR_NO),
  );
}

function speaking() {
  const voices = localVoices();
  const turn = (by) => () => {
    const index = voices.findIndex((voice) => voice.voiceURI === chosenVoice().voiceURI);
    prefer({ voice: voices.at((index + by) % voices.length).voiceURI });
    speak("This is how I sound.");
  };
  return section(
    "Speaking",
    shared(
      "speak_replies",
      "Speak replies aloud",
      voices.length ? "Only voices that work offline are used." : NO_VOICE,
      YES_OR_NO,
    ),
    voices.length > 1 && [
      h("p", {}, h("strong", {}, "Voice: "), chosenVoice().name),
      h(
        "div.row",
        {},
        button("Previous voice", turn(-1), { icon: "back" }),
        button("Next voice", turn(1), { icon: "next" }),
      ),
    ],
  );
}

/** One stray press here could leave a switch user unable to press anything again. */
function useSwitches(switches) {
  const change = () => prefer({ switches });
  if (preferences.switches === 0 || switches === preferences.switches) return change();
  confirmFirst(
    "Change switch scanning?",
    "If you rely on your switch, you may need help to change it back.",
    "Change it",
    change,
  );
}

function pressing() {
  const { switches } = preferences;
  return section(
    "Pressing",
    choice(
      "Switch scanning",
      "A switch should send Space or Enter. With one, the highlight moves by itself.",
      SWITCHES,
      switches,
      useSwitches,
    ),
    switches === 1 && own("scanSeconds", "Time on each step", null, seconds(0.6, 1, 1.5, 2.5, 4, 8)),
    switches === 2 &&
      own("moveKey", "The switch that moves", "The other one chooses.", [
        [" ", "Space"],
        ["Enter", "Enter"],
      ]),
    switches > 0 &&
      own(
        "clickIsSwitch",
        "A click or tap anywhere is my switch",
        "A helper can press Tab to take over for a while.",
        YES_OR_NO,
      ),
    own(
      "repeatSeconds",
      "Ignore a second press within",
      "For a hand that trembles or bounces.",
      seconds(0, 0.4, 0.8, 1.5, 3),
    ),
  );
}

function looks() {
  return section(
    "Looks",
    own("theme", "Colours", null, [
      ["auto", "Automatic"],
      ["light", "Light"],
      ["dark", "Dark"],
    ]),
    own("textSize", "Size", null, [
      [100, "Normal"],
      [120, "Large"],
      [140, "Largest"],
    ]),
  );
}

function tablet() {
  if (state.remote)
    return section("Tablet", h("p", {}, "This device is paired, and its connection is encrypted."));
  const link = report("/api/pairing")?.link;
  if (!link) {
    const how = [
      "To use this page on a tablet or phone, start it with ",
      h("code", {}, "ownwords serve --tablet"),
      ".",
    ];
    return section("Tablet", h("p.quiet", {}, "Only this computer can reach this page. ", how));
  }
  const unpair = () =>
    confirmFirst("Unpair every tablet?", "Each will need the new code.", "Unpair them", () =>
      command("unpair").then(refreshReports),
    );
  return section(
    "Tablet",
    h(
      "p",
      {},
      "Scan this with the tablet's camera. Its browser warns once about the certificate, which this computer made: choose to go on.",
    ),
    h("img.code", {
      key: link,
      src: `/api/pairing.svg?${encodeURIComponent(link.slice(-4))}`,
      alt: "QR code of the link below",
    }),
    h(
      "p.quiet",
      {},
      "Anyone with this link can use your controls and hear your recordings: ",
      h("code", {}, link),
    ),
    h("div.row", {}, button("Unpair every tablet", unpair)),
  );
}

export function settings() {
  return [
    heading("Settings", "Changes apply at once."),
    pressing(),
    listening(),
    speaking(),
    looks(),
    tablet(),
  ];
}
