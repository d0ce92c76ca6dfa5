// When a refresh fails, the last board stays up, and says that it is old.
document.addEventListener("htmx:afterRequest", (event) => {
  document.querySelector("[data-stale]").hidden = Boolean(event.detail.successful);
});

document.querySelector("[data-full-screen]").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});
