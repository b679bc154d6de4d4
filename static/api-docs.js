const domNode = document.getElementById("api");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
// Without `validatorUrl: null`, the page may send the schema's address to swagger.io.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: 0 });
