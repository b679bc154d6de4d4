// What is typed into a form is not lost, and not sent twice.

const unsavedForm = () => document.querySelector("[data-unsaved]");

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-guard]")) target.form.dataset.unsaved = "";
});

window.addEventListener("beforeunload", (event) => {
  if (unsavedForm()) event.preventDefault();
});

// Signing in again, in any tab, changes the CSRF token that this page was given.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!csrfToken()) return;
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken");
});

// Unsaved text is set aside as its page is left, and put back if a sign-in or an error page came in between.
function setAside(form) {
  const fields = [...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken");
  delete form.dataset.unsaved;
  sessionStorage.unsaved = JSON.stringify({ address: location.href, fields });
}

function putBack(form, fields) {
  for (const field of form.elements) {
    const values = fields.filter(([name]) => name === field.name).map(([, value]) => value);
    if (field.type === "checkbox") field.checked = values.includes(field.value);
    else if (values.length) field.value = values[0];
  }
  form.dataset.unsaved = "";
}

window.addEventListener("pageshow", () => {
  const aside = JSON.parse(sessionStorage.unsaved ?? "null");
  const form = document.querySelector("[data-guard]");
  delete sessionStorage.unsaved;
  if (aside && !document.querySelector(".rail")) sessionStorage.unsaved = JSON.stringify({ ...aside, interrupted: true });
  else if (aside?.interrupted && aside.address === location.href && form) putBack(form, aside.fields);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Refresh") && unsavedForm()) setAside(unsavedForm());
});

// The second half of a double click sends nothing.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (event.detail < 2 || !(button?.hasAttribute("hx-post") || (button?.form && button.type === "submit"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// Nor does pressing again while a slow answer is on its way. A download never leaves the page, so this wears off.
let sent = null;
for (const name of ["input", "pageshow"]) window.addEventListener(name, () => (sent = null));

document.addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  if (event.defaultPrevented) return;
  if (sent?.form === form && sent.submitter === submitter && timeStamp - sent.timeStamp < 10_000) return event.preventDefault();
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  sent = { form, submitter, timeStamp };
  if (form.csrfmiddlewaretoken && csrfToken()) form.csrfmiddlewaretoken.value = csrfToken();
  if (form === unsavedForm()) setAside(form);
});
