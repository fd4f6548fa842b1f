// A plain seat as ordinary text, which a screen reader reads out as it comes.
"use strict";

const log = document.getElementById("log");
const typed = document.getElementById("typed");
const socket = new WebSocket(new URL("ws?plain", location).href.replace(/^http/, "ws"));
const decoder = new TextDecoder();
let unfinished = "";
let lastWords = "The connection was lost.";

function say(text) {
  for (const line of text.split(/\r?\n/).filter((each) => each.trim())) {
    log.appendChild(document.createElement("p")).textContent = line;
  }
  typed.scrollIntoView();
}

socket.binaryType = "arraybuffer";
socket.addEventListener("message", ({ data }) => {
  if (typeof data === "string") {
    const [kind, words] = JSON.parse(data);
    lastWords = kind === "ended" ? words : lastWords;
    return;
  }
  // A line may come in pieces, and a prompt has no end, so text is said once it pauses.
  const wasIdle = !unfinished;
  unfinished += decoder.decode(data, { stream: true });
  if (wasIdle) {
    setTimeout(flush, 50);
  }
});

function flush() {
  say(unfinished);
  unfinished = "";
}

socket.addEventListener("close", () => {
  flush();
  say(`${lastWords} Reload this page to join again.`);
});

document.getElementById("line").addEventListener("submit", (event) => {
  event.preventDefault();
  if (socket.readyState === WebSocket.OPEN) {
    socket.send(JSON.stringify(["stdin", `${typed.value}\n`]));
    say(typed.value);
    typed.value = "";
  }
});
