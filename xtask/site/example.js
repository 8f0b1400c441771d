// Starts an example, and turns the page's buttons into the events that its canvas listens for.
// This is a classic script and not a module, so that it can show an error on a page opened from disk.
"use strict";

/** How long a button that is activated from the keyboard holds its key, in milliseconds. */
const TAP_DURATION = 150;

/** The canvas that mini3d adds to the page. */
function canvas() {
  return document.querySelector("body > canvas");
}

async function start(name) {
  try {
    const program = await import(new URL(`${name}.js`, location.href));
    await program.default();
  } catch (error) {
    const advice =
      location.protocol === "file:"
        ? "Browsers run WebAssembly only from a web server, so serve this folder."
        : "Reload the page to try again.";
    const status = document.getElementById("status");
    status.className = "failed";
    status.textContent = `${name} could not be loaded. ${advice}\n\n${error.message}`;
  }
}

function connectKeyButton(button) {
  let held = false;
  const hold = (down) => {
    if (down !== held) {
      held = down;
      const { code, key } = button.dataset;
      const options = { code, key, bubbles: true, cancelable: true };
      canvas()?.dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", options));
    }
  };
  button.addEventListener("pointerdown", () => hold(true));
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    button.addEventListener(type, () => hold(false));
  }
  // The canvas keeps the keyboard, and a long press opens no menu.
  for (const type of ["mousedown", "contextmenu"]) {
    button.addEventListener(type, (event) => event.preventDefault());
  }
  button.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (byKeyboard) {
      hold(true);
      setTimeout(() => hold(false), TAP_DURATION);
    }
  });
}

function dropOnCanvas(dataTransfer) {
  canvas()?.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}

function connectFiles() {
  const picker = document.getElementById("picker");
  for (const button of document.querySelectorAll("button.open")) {
    button.addEventListener("click", () => picker.click());
  }
  picker.onchange = () => {
    const transfer = new DataTransfer();
    for (const file of picker.files) {
      transfer.items.add(file);
    }
    dropOnCanvas(transfer);
    // Otherwise choosing the same file again would be no change.
    picker.value = "";
    canvas()?.focus();
  };
  // A file dropped beside the canvas would make the browser leave the page.
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (!event.defaultPrevented) {
      event.preventDefault();
      dropOnCanvas(event.dataTransfer);
    }
  };
}

// A still picture is for comparing with a desktop screenshot, so it stands alone.
if (new URLSearchParams(location.search).has("mini3d_frames")) {
  document.body.className = "still";
}
document.querySelectorAll("button[data-code]").forEach(connectKeyButton);
connectFiles();
start(document.currentScript.dataset.name);
