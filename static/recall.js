// Completion of /slug in a message, and the keys and menus of the recall pages.
{
  const listFor = (field) => field.matches("textarea") && field.form?.querySelector("[data-suggest]");
  // The slash stands alone, as recall requires of a name: not inside a path or an address.
  const typedName = (field) => field.value.slice(0, field.selectionStart).match(/(?<![\w/:.~<-])[/／]([\p{L}\p{N}-]{0,64})$/u);
  let asked = 0;

  function close(list) {
    asked++;
    list.hidden = true;
  }

  function point(list, option) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    option.setAttribute("aria-current", "true");
  }

  function complete(list, option) {
    const field = list.closest("form").querySelector("textarea");
    const typed = typedName(field);
    if (typed) field.setRangeText(`/${option.dataset.slug} `, typed.index, field.selectionStart, "end");
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  document.addEventListener("input", async ({ target }) => {
    const list = listFor(target);
    if (!list) return;
    const typed = typedName(target);
    // 是/否 is no name, so a slash that follows a Chinese character waits for a Latin one.
    if (!typed || (/\p{L}/u.test(target.value[typed.index - 1] ?? "") && !/^[a-z]/i.test(typed[1]))) return close(list);
    const turn = ++asked;
    const answer = await fetch(`${list.dataset.suggest}?${new URLSearchParams({ q: typed[1] })}`, { redirect: "error" }).catch(() => null);
    const options = answer?.ok ? await answer.text() : "";
    if (turn !== asked) return;
    list.innerHTML = options;
    for (const option of list.querySelectorAll("button")) option.type = "button";
    list.hidden = !list.querySelector("button");
    if (!list.hidden) point(list, list.firstElementChild);
  });

  // In the capture phase, so that Enter picks a skill before the composer takes it for Send.
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.isComposing || event.keyCode === 229 || event.shiftKey) return;
    const list = listFor(target);
    if (list && !list.hidden && ["ArrowDown", "ArrowUp", "Enter", "Tab", "Escape"].includes(key)) {
      const current = list.querySelector("[aria-current]");
      if (key === "ArrowDown") point(list, current.nextElementSibling ?? list.firstElementChild);
      else if (key === "ArrowUp") point(list, current.previousElementSibling ?? list.lastElementChild);
      else if (key === "Escape") close(list);
      else complete(list, current);
    } else if (key === "Enter" && target.matches("[data-enter-submits] textarea")) {
      target.form.requestSubmit();
    } else if (key === "Enter" && target.matches(".picker input")) {
      // Left alone, Enter would press the form's first button, which is about another skill.
      target.closest(".picker").querySelector(".suggestions button")?.focus();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }, true);

  document.addEventListener("click", ({ target }) => {
    const option = target.closest("[data-suggest] button");
    if (option) complete(option.parentElement, option);
    else document.querySelectorAll("[data-suggest]").forEach(close);
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (!target.matches(".kept, .hint-result")) return;
    target.closest(".hint")?.querySelector(".menu[open]")?.removeAttribute("open");
    target.parentElement.querySelector(".suggestions")?.replaceChildren();
    target.scrollIntoView({ block: "nearest" });
  });
}
