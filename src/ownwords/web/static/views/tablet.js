// The part of Settings that pairs and unpairs tablets.

import { command } from "../connection.js";
import { button, section } from "../controls.js";
import { confirmFirst } from "../dialogs.js";
import { h } from "../dom.js";
import { msg } from "../language.js";
import { refreshReports, report } from "../reports.js";
import { state } from "../state.js";

export function tablet() {
  if (state.remote) {
    const paired =
      state.connection === "open" && msg("This device is paired, and its connection is encrypted.");
    return section(msg("Tablet"), h("p", {}, paired || state.refusal || msg("Not connected")));
  }
  const link = report("/api/pairing")?.link;
  if (!link) {
    const how = msg(
      "Only this computer can reach this page. To use it on a tablet or phone, start it like this:",
    );
    return section(msg("Tablet"), h("p.quiet", {}, how), h("code", {}, "ownwords serve --tablet"));
  }
  const unpair = () =>
    confirmFirst(msg("Unpair every tablet?"), msg("Each will need the new code."), msg("Unpair them"), () =>
      command("unpair").then(refreshReports),
    );
  return section(
    msg("Tablet"),
    h(
      "p",
      {},
      msg(
        "Scan this with the tablet's camera. Its browser warns once about the certificate, which this computer made: choose to go on.",
      ),
    ),
    h("img.code", {
      key: link,
      src: `/api/pairing.svg?${encodeURIComponent(link.slice(-4))}`,
      alt: msg("QR code of the link below"),
    }),
    h("p.quiet", {}, msg("Anyone with this link can use your controls and hear your recordings:")),
    h("code", {}, link),
    h("div.row", {}, button(msg("Unpair every tablet"), unpair)),
  );
}
