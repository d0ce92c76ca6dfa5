const reference = document.getElementById("reference");

// Swagger UI takes its dark colours from a class, not from the system.
const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followTheme);
followTheme();

// Swagger UI needs a browser of late 2022. An older one keeps the note that points to the document itself.
if (window.SwaggerUIBundle && "findLast" in []) {
  SwaggerUIBundle({
    domNode: reference,
    url: reference.dataset.schema,
    deepLinking: true,
    defaultModelsExpandDepth: -1,
    validatorUrl: null, // or it would send the document's address to swagger.io
  });
}
