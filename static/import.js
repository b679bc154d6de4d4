// The import page. The browser keeps what was chosen, and sends it once for the preview and once to import.
const form = document.getElementById("import");
const report = document.getElementById("report");
const progress = document.getElementById("progress");
const [label, bar] = progress.children;
// The server would leave these out, and they can be far larger than the skills beside them.
const NEVER_SENT = /(^|\/)(\.git|\.venv|node_modules)$/;
const ARCHIVE = /\.(zip|skill)$/i;
let chosen = null;

// A dropped entry as [path, File] pairs.
async function* walk(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return yield [path, await new Promise((resolve, reject) => entry.file(resolve, reject))];
  if (NEVER_SENT.test(path)) return yield [path, new Blob()];
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) yield* walk(inner);
  }
}

// A folder goes as one part, its files end to end: thousands of parts would each take a file handle on the server.
function pack(files) {
  const data = new FormData();
  const loose = files.filter(([path]) => path.includes("/") || !ARCHIVE.test(path));
  const together = loose.some(([path]) => path.includes("/") || (loose.length > 1 && /^skill\.md$/i.test(path)));
  const joined = new Set(together ? loose : []);
  for (const pair of files) if (!joined.has(pair)) data.append("file", pair[1]);
  if (together) {
    data.append("listing", JSON.stringify(loose.map(([path, file]) => [path, file.size])));
    data.append("folder", new Blob(loose.map(([, file]) => file)), loose[0][0].split("/")[0]);
  }
  return data;
}

function choose(files) {
  if (!progress.hidden) return;
  report.replaceChildren();
  if (!files.length) return toast(form.dataset.empty);
  if (files.reduce((total, [, file]) => total + file.size, 0) > form.dataset.mostBytes) return toast(form.dataset.tooLarge);
  chosen = pack(files);
  chosen.set("preview", "1");
  send("checking");
}

function send(step) {
  const request = new XMLHttpRequest();
  const show = (text, share) => {
    label.textContent = label.dataset[text];
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  };
  request.upload.onprogress = ({ loaded, total }) => show("sending", loaded / total);
  request.upload.onload = () => show(step);
  request.onloadend = () => {
    progress.hidden = true;
    report.inert = false;
    if (request.getResponseHeader("HX-Refresh")) return location.reload();
    if (request.status === 200) {
      report.innerHTML = request.responseText;
      return report.focus();
    }
    const plain = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
    toast(plain ? request.responseText : request.status ? document.body.dataset.offline : form.dataset.unreadable);
  };
  request.open("POST", location.href);
  request.setRequestHeader("HX-Request", "true");
  request.setRequestHeader("X-CSRFToken", csrfToken());
  show("sending", 0);
  progress.hidden = false;
  report.inert = true;
  request.send(chosen);
}

form.addEventListener("change", ({ target }) => {
  const files = new Map();
  for (const file of target.files) {
    const parts = (file.webkitRelativePath || file.name).split("/");
    const skipped = parts.findIndex((part) => NEVER_SENT.test(part)) + 1;
    files.set(parts.slice(0, skipped || undefined).join("/"), skipped ? new Blob() : file);
  }
  target.value = "";
  choose([...files]);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  chosen.delete("preview");
  send("importing");
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("dragging");
});

document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || form.classList.remove("dragging"));

document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("dragging");
  // The items are gone once this handler waits for anything.
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files = [];
  try {
    for (const item of dropped) {
      if (item instanceof File) files.push([item.name, item]);
      else for await (const pair of walk(item)) files.push(pair);
    }
  } catch {
    return toast(form.dataset.unreadable);
  }
  if (dropped.length) choose(files);
});
