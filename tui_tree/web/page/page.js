// Fits textual-serve's textual.js, which has just run, to our page and our addresses.
"use strict";

const terminal = document.getElementById("terminal");
const again = document.getElementById("again");

// Relative addresses carry the token, and still work through a forwarded port.
terminal.dataset.sessionWebsocketUrl = new URL("ws", location).href.replace(/^http/, "ws");

// The terminal measures its cells once, so the font has to be there first.
const connect = window.onload;
window.onload = () => document.fonts.load('16px "Roboto Mono"').finally(connect);

// textual.js fetches a download in a pop-up, which browsers block, and without the token.
const openWindow = window.open.bind(window);
window.open = (address, ...rest) => {
  const downloads = `${location.origin}/download/`;
  if (!address?.startsWith(downloads)) {
    return openWindow(address, ...rest);
  }
  const link = document.createElement("a");
  link.href = `download/${address.slice(downloads.length)}`;
  link.download = "";
  link.click();
  return null;
};

// Keys should work without a click first, so the focus follows what is in sight.
function takeFocus() {
  if (document.body.classList.contains("-closed")) {
    again.focus();
  } else if (document.body.classList.contains("-first-byte")) {
    terminal.querySelector("textarea").focus();
  }
}

// textual.js sets the class again with every frame.
new MutationObserver((changes) => {
  if (changes[0].oldValue !== document.body.className) {
    takeFocus();
  }
}).observe(document.body, { attributeFilter: ["class"], attributeOldValue: true });
document.addEventListener("click", takeFocus);

// Reloading with no server would swap our advice for the browser's error page.
again.addEventListener("click", async () => {
  const answer = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  if (answer?.ok) {
    location.reload();
  } else {
    again.hidden = true;
    document.getElementById("stopped").hidden = false;
  }
});
