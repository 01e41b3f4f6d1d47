// After a search in a manual that holds a book, Sphinx would black out the labels of a picture, and fail on its title.
for (const each of document.querySelectorAll(".rw-picture svg *")) each.classList.add("nohighlight");
