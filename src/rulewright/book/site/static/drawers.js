// Furo's drawers are checkboxes, which a link within the same page would leave ticked.
document.addEventListener("click", (event) => {
  if (!event.target.closest(":is(.sidebar-drawer, .toc-drawer) a")) return;
  for (const drawer of document.querySelectorAll(".sidebar-toggle")) drawer.checked = false;
});
