// Comforts only: without scripts, every form still works, and the grid is refreshed by hand.
"use strict";

const all = (selector) => document.querySelectorAll(selector);

for (const input of all("[data-own-zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

// The teacher's link and a slip's QR code hold their secret after `#`, which is never sent in an
// address. It leaves the address bar at once.
for (const input of all("[data-from-link]")) {
  const use = () => {
    if (!location.hash) return;
    input.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    input.form.submit();
  };
  addEventListener("hashchange", use);
  use();
}

for (const button of all("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const button of all("[data-ask]")) {
  button.addEventListener("click", (event) => confirm(button.dataset.ask) || event.preventDefault());
}

// Enter goes to the next answer: it must not use up an attempt on a half-filled form.
for (const input of all("[data-answer]")) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const stops = [...input.form.querySelectorAll("[data-answer], button")];
    stops[stops.indexOf(input) + 1].focus();
  });
}

for (const zone of all(".dropzone")) {
  const input = zone.querySelector("input");
  const check = () => {
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(size > input.dataset.most ? input.dataset.tooLarge : "");
    zone.classList.toggle("filled", input.files.length > 0);
    if (input.files.length) input.reportValidity();
  };
  input.addEventListener("change", check);
  zone.addEventListener("dragover", () => zone.classList.add("active"));
  zone.addEventListener("dragleave", () => zone.classList.remove("active"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("active");
    if (!event.dataTransfer.files.length) return;
    input.files = event.dataTransfer.files;
    check();
  });
}

// A file dropped beside its zone would replace the page, and what was typed in it.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

function replaceKeepingPlace(box, html) {
  const stops = () => [...box.querySelectorAll("a, [tabindex]")];
  const twins = (of) => stops().filter((stop) => stop.href === of.href);
  const focused = document.activeElement;
  const place = twins(focused).indexOf(focused);
  const left = box.querySelector(".scroll").scrollLeft;
  box.innerHTML = html;
  box.querySelector(".scroll").scrollLeft = left;
  if (place >= 0) (twins(focused)[place] ?? twins(focused).at(-1))?.focus({ preventScroll: true });
}

async function follow(box) {
  let answered = true;
  if (!document.hidden) {
    try {
      const { revision } = box.querySelector("[data-revision]").dataset;
      const answer = await fetch(`${box.dataset.live}&revision=${revision}`, { redirect: "error" });
      if (answer.status === 200) replaceKeepingPlace(box, await answer.text());
      answered = answer.ok;
    } catch {
      answered = false;
    }
  }
  document.querySelector("[data-offline]").hidden = answered;
  setTimeout(follow, 2000, box);
}

for (const box of all("[data-live]")) setTimeout(follow, 700, box);
