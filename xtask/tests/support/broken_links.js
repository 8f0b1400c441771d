// The body of a function: follows every link of the site, and returns those that lead nowhere.
return (async () => {
  const pages = new Map();
  const broken = [];
  const visit = async (address) => {
    if (!pages.has(address)) {
      const response = await fetch(address);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      pages.set(address, response.ok && page);
      for (const element of page.querySelectorAll("a[href], img, script[src]")) {
        const link = new URL(element.getAttribute("href") ?? element.getAttribute("src"), address);
        if (link.origin === location.origin) {
          const target = await visit(link.origin + link.pathname);
          const anchor = decodeURIComponent(link.hash.slice(1));
          if (!target || (anchor && !target.getElementById(anchor))) {
            broken.push(`${address} -> ${link}`);
          }
        }
      }
    }
    return pages.get(address);
  };
  await visit(location.href);
  return broken;
})();
