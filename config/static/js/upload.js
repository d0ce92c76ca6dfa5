// Refuse an oversized upload before it is sent.
const input = document.querySelector("[data-most-bytes]");

input.addEventListener("change", () => {
  const size = [...input.files].reduce((total, file) => total + file.size, 0);
  input.setCustomValidity(size > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "");
  input.reportValidity();
});
