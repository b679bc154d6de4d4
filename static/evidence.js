// Puts a link beside each line of the handbook whose supporting turn the reader may see.
{
  const section = document.getElementById("evidence");
  const links = JSON.parse(document.getElementById("evidence-links").textContent);
  const blocks = [...document.querySelectorAll("#handbook :is(li, p, tr, pre)[data-line]")];
  const linked = new Set();
  for (const [line, href] of Object.entries(links)) {
    const block = blocks.findLast((one) => Number(one.dataset.line) <= Number(line));
    if (!block || linked.has(block)) continue;
    linked.add(block);
    const link = Object.assign(document.createElement("a"), { href, className: "evidence", title: section.dataset.label });
    link.setAttribute("aria-label", section.dataset.label);
    link.append(section.querySelector("template").content.cloneNode(true));
    const place = block.matches("tr") ? block.lastElementChild : block;
    place.insertBefore(link, place.querySelector(":scope > :is(ul, ol, pre)"));
  }
}
