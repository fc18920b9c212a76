"use strict";
// Conveniences only: every page works without this script, and every limit is kept by the server.
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

// A page that waits for a result keeps asking, even through a restart, and then loads again.
async function awaitResult(notice) {
  for (let pause = 0.3; ; pause = Math.min(1.5 * pause, 5)) {
    await sleep(pause);
    const state = await fetch(notice.dataset.waiting).then((reply) => reply.json()).catch(() => null);
    if (state && !state.waiting) return location.reload();
  }
}

function keepDraft(form) {
  const answers = () => new URLSearchParams(new FormData(form));
  let saved = answers().toString();
  let busy = false;

  // One save at a time, so that an older one cannot land after a newer one.
  async function save() {
    const body = answers();
    if (busy || body.toString() === saved) return;
    busy = true;
    try {
      const reply = await fetch(form.dataset.draft, { method: "POST", body });
      if (reply.status === 409) return form.requestSubmit();
      const { readings, left } = await reply.json();
      for (const [place, { text, readable }] of Object.entries(readings)) {
        const output = find(`#reading-${place}`);
        if (output.textContent !== text) output.textContent = text;
        output.classList.toggle("unreadable", !readable);
      }
      saved = body.toString();
      setClock(left);
      find("#saved").textContent = "Saved";
    } catch {
      find("#saved").textContent = "Not saved: check your connection. Trying again…";
      await sleep(2);
    }
    busy = false;
  }

  form.addEventListener("input", () => (find("#saved").textContent = ""));
  form.addEventListener("submit", () => (saved = answers().toString()));
  addEventListener("beforeunload", (event) => answers().toString() !== saved && event.preventDefault());
  setInterval(save, 600);
}

let end = null;
function setClock(left) {
  end = left === null ? null : Date.now() + 1000 * left;
}

// The server hands in the draft a few seconds after the end, and this page then shows the result.
async function runClock(clock) {
  setClock(Number(clock.dataset.left));
  for (let left; end !== null && (left = Math.ceil((end - Date.now()) / 1000)) > -4; await sleep(0.5)) {
    if (left > 3 * 3600) continue;
    clock.textContent = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left` : "Time is up";
    clock.classList.toggle("soon", left <= 60);
  }
  if (end !== null) location.assign(clock.dataset.then);
}

function limitSize(input) {
  input.addEventListener("change", () => {
    const over = [...input.files].reduce((sum, file) => sum + file.size, 0) > input.dataset.limit;
    input.setCustomValidity(over ? "That is too large. Leave out data sets, and clear a notebook's outputs." : "");
    input.reportValidity();
  });
}

function filterRows(input) {
  input.parentElement.hidden = false;
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of findAll("[data-find]")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
}

// Going back keeps what was typed into the form that was refused.
function goBack(link) {
  link.addEventListener("click", (event) => {
    if (history.length < 2) return;
    event.preventDefault();
    history.back();
  });
}

findAll("[data-waiting]").forEach(awaitResult);
findAll("[data-draft]").forEach(keepDraft);
findAll("#clock").forEach(runClock);
findAll("[data-limit]").forEach(limitSize);
findAll("#find").forEach(filterRows);
findAll("[data-back]").forEach(goBack);
// A wide formula or table scrolls, so the keyboard must be able to reach it.
for (const box of findAll("main :is(math, pre, table, p, ul, ol, .part > div)")) {
  if (box.scrollWidth > box.clientWidth && box.clientWidth) box.setAttribute("tabindex", "0");
}
