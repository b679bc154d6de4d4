// Behaviour that every page shares, switched on by data attributes because the CSP allows no inline script.

// The server shows dates in this zone.
document.cookie = `timezone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

function toast(text, kind = "bad") {
  const notice = Object.assign(document.createElement("div"), { className: `notice ${kind}`, textContent: text });
  document.querySelector(".toasts").append(notice);
  setTimeout(() => notice.remove(), kind === "bad" ? 8000 : 2000);
}

async function copy(source) {
  // The clipboard API exists only on HTTPS and localhost.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(source.textContent);
  } else {
    getSelection().selectAllChildren(source);
    document.execCommand("copy");
  }
  toast(document.body.dataset.copied, "ok");
}

function selectTab(chosen) {
  for (const tab of chosen.parentElement.querySelectorAll("[role=tab]")) {
    tab.setAttribute("aria-selected", tab === chosen);
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const toggle = target.closest("[data-toggle]");
  toggle?.setAttribute("aria-expanded", toggle.getAttribute("aria-expanded") !== "true");
  if (target.closest("[data-copy]")) copy(target.closest(".copy").querySelector("pre"));
  if (target.closest("[role=tab]")) selectTab(target.closest("[role=tab]"));
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  const search = document.querySelector("input[type=search]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (event.key === "/" && search && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener("mouseover", ({ target }) => {
  if (target.matches("time[datetime]")) target.title = new Date(target.dateTime).toLocaleString(document.documentElement.lang);
});

// Empty filters stay out of the address.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get") return;
  for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(plain ? xhr.responseText : document.body.dataset.offline);
});
document.addEventListener("htmx:sendError", () => toast(document.body.dataset.offline));
