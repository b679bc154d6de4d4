// The page that imports a conversation: progress while the file is sent and read, and a filter for a long export.
const form = document.getElementById("transcript");
const result = document.getElementById("import-result");
const bar = form.querySelector("progress");
const label = bar.previousElementSibling;
let asking = null;

function show(step, share) {
  label.textContent = label.dataset[step];
  if (share == null) bar.removeAttribute("value");
  else bar.value = share;
}

async function askForProgress() {
  const { share } = await (await fetch(form.dataset.progress)).json();
  show("reading", share);
}

form.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  show("sending", 0);
  xhr.upload.onprogress = ({ loaded, total }) => show("sending", loaded / total);
  xhr.upload.onload = () => {
    show("reading");
    asking = setInterval(askForProgress, 500);
  };
  xhr.addEventListener("loadend", () => clearInterval(asking));
});

form.addEventListener("input", ({ target }) => {
  if (target.type === "search") {
    const wanted = target.value.toLowerCase();
    for (const row of result.querySelectorAll("label")) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  } else if (target.name !== "choose") {
    // The choices were those of another file.
    result.replaceChildren();
  }
});
