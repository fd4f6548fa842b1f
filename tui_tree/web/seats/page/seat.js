// Says why a seat has closed. textual.js keeps its socket to itself, and ignores that message.
"use strict";

window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const [kind, words] = typeof data === "string" ? JSON.parse(data) : [];
      if (kind === "ended") {
        document.getElementById("why").textContent = words || "Your work is kept.";
      }
    });
  }
};
