// An entrant's upload: refuse a large file before it is sent, and send a file only once.

const form = document.querySelector("#upload");
const input = form?.querySelector("input[type=file]");
const button = form?.querySelector("button");

if (form && button && input instanceof HTMLInputElement) {
  input.addEventListener("change", () => {
    const isTooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.mostBytes);
    input.setCustomValidity(isTooLarge ? "This file is over the limit on size. Make it smaller." : "");
    input.reportValidity();
  });
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: "Uploading…" }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: "Upload" }));
}
