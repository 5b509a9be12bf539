// Folded parts: a copy button on each listing, and all of them opened for printing.
(() => {
  const NOTICE_MS = 2000;

  for (const listing of document.querySelectorAll(".listing")) {
    const code = listing.querySelector("pre");
    const button = Object.assign(document.createElement("button"), { type: "button", className: "copy" });
    const say = (text) => (button.textContent = text);
    say("Kopyala");
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(`${code.textContent}\n`);
        say("Kopyalandı");
      } catch {
        // A page served over plain HTTP has no clipboard.
        getSelection().selectAllChildren(code);
        say(document.execCommand("copy") ? "Kopyalandı" : "Seçildi");
      }
      setTimeout(say, NOTICE_MS, "Kopyala");
    });
    code.before(button);
  }

  let opened = [];
  addEventListener("beforeprint", () => {
    opened.push(...document.querySelectorAll("main details:not([open])"));
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => {
    for (const fold of opened) fold.open = false;
    opened = [];
  });
})();
