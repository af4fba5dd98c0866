// @ts-check
// Adds each server's ping to the list, and offers the nearest.
import { measure } from "./nearest.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {import("./nearest.js").Server} server */
const pingText = ({ pingMs }) => pingMs === undefined ? "" : `${Math.ceil(pingMs)} ms · `;

async function offerNearest() {
  /** @type {import("./nearest.js").Server[]} */
  const servers = await (await fetch("api/fleet")).json();
  const nearest = await measure(servers);
  for (const section of document.querySelectorAll("section.server")) {
    const server = servers.find((one) => one.server === section.getAttribute("data-server"));
    const ping = section.querySelector(".ping");
    if (server && ping) ping.textContent = pingText(server);
  }
  if (!nearest) return;
  element("offer-name").textContent = nearest.server;
  element("offer-facts").textContent = `${pingText(nearest)}${nearest.clients} online`;
  const link = document.getElementById("offer-link");
  if (link) link.setAttribute("href", `play?server=${encodeURIComponent(nearest.server)}`);
  element("offer").hidden = false;
}

offerNearest();
