// The Skills list's "Select all" box ticks every row, and shows whether all, some or none are ticked.
document.addEventListener("change", ({ target }) => {
  const all = target.form?.querySelector("[data-select-all]");
  if (!all) return;
  const boxes = [...target.form.elements].filter((box) => box.name === "skills");
  if (target === all) for (const box of boxes) box.checked = all.checked;
  all.checked = boxes.every((box) => box.checked);
  all.indeterminate = !all.checked && boxes.some((box) => box.checked);
});
