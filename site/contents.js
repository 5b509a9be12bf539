// Marks the section being read in the contents.
(() => {
  const places = [...document.querySelectorAll('.contents .wide a[href^="#"]')].map((link) => ({
    link,
    target: document.getElementById(link.hash.slice(1)),
  }));
  let marked;

  function mark() {
    const reached = places.findLast(({ target }) => target?.getBoundingClientRect().top < innerHeight / 3);
    marked?.removeAttribute("aria-current");
    marked = reached?.link;
    marked?.setAttribute("aria-current", "location");
  }

  addEventListener("scroll", mark, { passive: true });
  mark();
})();
