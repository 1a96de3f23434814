// Settings. Those about listening are kept in the profile; those about pressing and looks, in this browser.

import { tryOut } from "../access/trial.js";
import { command } from "../connection.js";
import { button, choice, heading, section, YES_OR_NO } from "../controls.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { startMicrophone, stopMicrophone } from "../microphone.js";
import { chosenVoice, localVoices, speak, voiceAdvice } from "../speech.js";
import { prefer, preferences, state } from "../state.js";
import { helperVoice } from "./helper-voice.js";
import { languageChoice } from "./languages.js";
import { tablet } from "./tablet.js";

const SWITCHES = [
  [0, msg("Off")],
  [1, msg("One switch")],
  [2, msg("Two switches")],
];

const seconds = (...values) =>
  values.map((value) => [value, value ? msg("{seconds} s", { seconds: value }) : msg("Off")]);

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

/** One stray press on these could leave a switch user unable to press anything again. */
function onTrial(name, title, help, options) {
  return choice(title, help, options, preferences[name], (value) => tryOut({ [name]: value }));
}

function listening() {
  const { microphones } = state;
  const useMicrophone = (microphoneId) => {
    prefer({ microphoneId });
    startMicrophone();
  };
  const named = microphones.map(({ deviceId, label }) => [deviceId, label]);
  return section(
    msg("settings|Listening"),
    choice(msg("Microphone on"), null, YES_OR_NO, state.microphone !== "off", (on) =>
      on ? startMicrophone() : stopMicrophone(),
    ),
    named.length > 1 &&
      choice(msg("Which microphone"), null, named, preferences.microphoneId ?? named[0][0], useMicrophone),
    shared("hands_free", msg("When to listen"), null, [
      [true, msg("Hands-free")],
      [false, msg("After one press")],
    ]),
    shared(
      "caution",
      msg("How careful to be"),
      msg("More careful means more questions and fewer mistakes. Risky things always ask."),
      [
        [0.25, msg("Bold")],
        [0.5, msg("Balanced")],
        [0.75, msg("Careful")],
        [1, msg("Very careful")],
      ],
    ),
    shared(
      "pause",
      msg("Pause allowed inside a command"),
      msg("It also learns how long your pauses are."),
      seconds(2, 4, 5.5, 10, 15),
    ),
    shared(
      "only_my_voice",
      msg("Only my voice"),
      msg("A command in another voice is asked about, even in plain English."),
      YES_OR_NO,
    ),
    shared("teach_by_doing", msg("Learn when I say something and then do it"), null, YES_OR_NO),
  );
}

export const speakReplies = () =>
  shared("speak_replies", msg("Speak replies aloud"), voiceAdvice(), YES_OR_NO);

function languages() {
  const english = [["own", msg("Yes")]];
  const other = [
    ["own", msg("In my language")],
    ["english_too", msg("In English too")],
  ];
  const usual = state.settings.language === "en" && state.settings.sentences !== "english_too";
  return section(
    msg("Language and sentences"),
    languageChoice(),
    shared(
      "sentences",
      msg("Listen for ready-made sentences"),
      msg("Your own words always work, and any sentence can be typed."),
      [...(usual ? english : other), ["none", msg("No")]],
    ),
  );
}

function speaking() {
  const voices = localVoices();
  const turn = (by) => () => {
    const index = voices.findIndex((voice) => voice.voiceURI === chosenVoice().voiceURI);
    prefer({ voice: voices.at((index + by) % voices.length).voiceURI });
    speak(msg("This is how I sound."));
  };
  return section(
    msg("Speaking"),
    speakReplies(),
    own("cues", msg("Short sounds"), msg("For done, asking, not understood and failed."), YES_OR_NO),
    voices.length > 1 && [
      h("p", {}, msg("Voice: {name}", { name: chosenVoice().name })),
      h(
        "div.row",
        {},
        button(msg("Previous voice"), turn(-1), { icon: "back" }),
        button(msg("Next voice"), turn(1), { icon: "next" }),
      ),
    ],
  );
}

function pressing() {
  const { switches } = preferences;
  return section(
    msg("Pressing"),
    onTrial(
      "switches",
      msg("Switch scanning"),
      msg("A switch should send Space or Enter. With one, the highlight moves by itself."),
      SWITCHES,
    ),
    switches === 1 && onTrial("scanSeconds", msg("Time on each step"), null, seconds(0.6, 1, 1.5, 2.5, 4, 8)),
    switches === 2 &&
      onTrial("moveKey", msg("The switch that moves"), msg("The other one chooses."), [
        [" ", msg("key|Space")],
        ["Enter", msg("key|Enter")],
      ]),
    switches > 0 &&
      onTrial(
        "clickIsSwitch",
        msg("A click or tap anywhere is my switch"),
        msg("A helper can hold Shift and click."),
        YES_OR_NO,
      ),
    own(
      "repeatSeconds",
      msg("Ignore a second press within"),
      msg("For a hand that trembles or bounces."),
      seconds(0, 0.4, 0.8, 1.5, 3),
    ),
  );
}

function looks() {
  return section(
    msg("Looks"),
    own("theme", msg("Colours"), null, [
      ["auto", msg("Automatic")],
      ["light", msg("colours|Light")],
      ["dark", msg("Dark")],
    ]),
    own("textSize", msg("Size"), null, [
      [100, msg("Normal")],
      [120, msg("Large")],
      [140, msg("Largest")],
    ]),
  );
}

export function settings() {
  return [
    heading(msg("Settings"), msg("Changes apply at once.")),
    pressing(),
    listening(),
    languages(),
    speaking(),
    helperVoice(),
    looks(),
    tablet(),
  ];
}
