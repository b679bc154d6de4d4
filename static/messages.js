// The Messages page: following a reply, keeping the end in view, and the composer.

const chat = document.querySelector(".chat");
const scroller = chat.querySelector(".chat-scroll");
const down = chat.querySelector(".chat-down");
const composer = document.getElementById("composer");
const box = composer.elements.content;
const picker = composer.elements.files;
const runningTurn = () => chat.querySelector(".turn[data-url]");

// Scrolling: the view sticks to the end until the reader moves up.
let stuck = !location.hash;
let lastTop = 0;

function toEnd() {
  stuck = true;
  scroller.scrollTop = scroller.scrollHeight;
}

scroller.addEventListener("scroll", () => {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24;
  stuck = atEnd || (stuck && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
  down.hidden = stuck;
});
const resized = new ResizeObserver(() => stuck && toEnd());
resized.observe(scroller);
resized.observe(scroller.firstElementChild);
down.addEventListener("click", toEnd);

// Following: the server sends the draft as sanitised HTML, and says when the whole turn must be loaded again.
let followed = null;
let source = null;

function follow() {
  // A browser opens only six connections to a server, so hidden tabs give theirs up.
  const turn = document.hidden ? null : runningTurn();
  if (turn === followed && source?.readyState !== EventSource.CLOSED) return;
  source?.close();
  [followed, source] = [turn, null];
  if (!turn) return;
  const events = (source = new EventSource(`${turn.dataset.url}/follow?revision=${turn.dataset.revision}`));
  const reload = () => {
    events.close();
    if (turn.isConnected) htmx.ajax("GET", turn.dataset.url, { source: turn, target: turn, swap: "outerHTML" }).catch(() => {});
  };
  events.addEventListener("draft", ({ data }) => (turn.querySelector(".draft").innerHTML = JSON.parse(data)));
  events.addEventListener("changed", reload);
  // After a dropped connection the browser tries again by itself. After a refusal, the reload says why.
  events.addEventListener("error", () => events.readyState === EventSource.CLOSED && reload());
}

// A finished reply's code gets a button to copy it, and its links leave the conversation open.
function dress() {
  for (const pre of chat.querySelectorAll(".part .prose :not(.code) > pre, .part .prose > pre")) {
    const frame = Object.assign(document.createElement("div"), { className: "code" });
    pre.replaceWith(frame);
    frame.append(pre, document.getElementById("copy-code").content.cloneNode(true));
  }
  for (const link of chat.querySelectorAll(".part .prose a")) link.target = "_blank";
}
dress();

// The button's cards stand after the last turn, until a turn comes that shows them or follows them.
const fresh = document.getElementById("deposits");
const addressOf = (card) => card.getAttribute("hx-get") ?? card.getAttribute("hx-post");

function dropRepeatedCards() {
  const shown = [...chat.querySelectorAll(".turn .deposit")].map(addressOf);
  for (const card of [...(fresh?.children ?? [])]) if (shown.includes(addressOf(card))) card.remove();
}

let opened = [];
chat.addEventListener("htmx:beforeSwap", ({ detail }) => {
  opened = [...chat.querySelectorAll("details[open][id]")].map((details) => details.id);
  // Stop's answer may arrive after the turn was loaded again.
  if (!detail.target.isConnected) detail.shouldSwap = false;
  if (detail.target.matches("[data-earlier]")) {
    const fromEnd = scroller.scrollHeight - scroller.scrollTop;
    requestAnimationFrame(() => (scroller.scrollTop = scroller.scrollHeight - fromEnd));
  }
});
chat.addEventListener("htmx:afterSwap", () => {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (followed && !runningTurn()) {
    const said = [...(document.getElementById(followed.id)?.querySelectorAll("[data-announce]") ?? [])];
    document.getElementById("announcer").textContent = said.at(-1)?.textContent ?? "";
  }
  dress();
  dropRepeatedCards();
  follow();
});
document.addEventListener("visibilitychange", follow);
setInterval(follow, 5000);
follow();

function stop() {
  const turn = runningTurn();
  if (turn) htmx.ajax("POST", `${turn.dataset.url}/stop`, { source: chat, target: turn, swap: "outerHTML" });
}

// The composer. What is typed outlives a reload, and is cleared only once the server has it.
const draftKey = `draft:${location.pathname}`;

function typed(text = box.value) {
  if (box.value !== text) box.value = text;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  if (text) sessionStorage.setItem(draftKey, text);
  else sessionStorage.removeItem(draftKey);
}

let attached = [];

function attach(files) {
  const { mostFiles, mostBytes, tooMuch } = composer.dataset;
  attached = files.filter((file) => file.size <= mostBytes).slice(0, mostFiles);
  if (attached.length < files.length) toast(tooMuch);
  const transfer = new DataTransfer();
  for (const file of attached) transfer.items.add(file);
  picker.files = transfer.files;
  const chips = composer.querySelector(".composer-files");
  for (const image of chips.querySelectorAll("img")) URL.revokeObjectURL(image.src);
  chips.replaceChildren(...attached.map(chip));
  chips.hidden = !attached.length;
}

function chip(file) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = make("button", { className: "button", type: "button", ariaLabel: `${composer.dataset.remove} ${file.name}` });
  if (file.type.startsWith("image/")) button.append(make("img", { src: URL.createObjectURL(file), alt: "" }));
  button.append(make("span", { className: "truncate", textContent: file.name }));
  button.addEventListener("click", () => attach(attached.filter((other) => other !== file)));
  return button;
}

let sending = "";
composer.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target !== composer) return;
  sending = box.value;
  if (runningTurn() || !(sending.trim() || attached.length)) event.preventDefault();
});
composer.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target !== composer || detail.xhr.status >= 400 || detail.xhr.getResponseHeader("HX-Refresh")) return;
  typed(box.value.startsWith(sending) ? box.value.slice(sending.length) : box.value);
  attach([]);
  chat.querySelector(".turn:last-child")?.append(...fresh.children);
  toEnd();
  box.focus();
  htmx.trigger(document.body, "sent");
});

const hasKeyboard = matchMedia("(hover: hover)").matches;
box.addEventListener("input", () => typed());
chat.addEventListener("keydown", (event) => {
  const { form } = event.target;
  if (!event.target.matches("textarea")) return;
  // The Enter that picks a word in an input method must not send. Safari marks it only by its key code.
  if (event.isComposing || event.keyCode === 229 || event.defaultPrevented) return;
  if (event.key === "Escape") form === composer ? stop() : form.reset();
  if (event.key === "Enter" && !event.shiftKey && (hasKeyboard || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});
box.addEventListener("paste", (event) => {
  // Cells copied from a spreadsheet come as text and as a picture of them.
  if (!event.clipboardData.files.length || event.clipboardData.types.includes("text/plain")) return;
  event.preventDefault();
  attach([...attached, ...event.clipboardData.files]);
});
picker.addEventListener("change", () => attach([...attached, ...picker.files]));
for (const name of ["dragover", "dragleave", "drop"]) {
  chat.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    chat.classList.toggle("dropping", name === "dragover");
    if (name === "drop") attach([...attached, ...event.dataTransfer.files]);
  });
}

chat.addEventListener("reset", ({ target }) => {
  target.previousElementSibling.ariaExpanded = false;
  box.focus();
});

chat.addEventListener("click", ({ target }) => {
  if (target.closest(".copy-code")) copy(target.closest(".code").firstElementChild);
  if (target.closest(".said-edit")) requestAnimationFrame(() => target.closest(".said").querySelector("textarea").select());
  if (target.closest(".turn summary, .turn [data-toggle]")) stuck = false;
  if (target.closest("[data-attach]")) picker.click();
  if (target.closest("[data-stop]")) stop();
  if (target.closest("[data-say]")) typed(target.closest("[data-say]").textContent);
  if (target.closest("[data-stop], [data-say]")) box.focus();
  if (target.closest(".chat-scroll, .chat-foot")) chat.querySelector(".chat-side-toggle").ariaExpanded = false;
});

typed(box.value || (sessionStorage.getItem(draftKey) ?? ""));
if (hasKeyboard) box.focus({ preventScroll: true });
