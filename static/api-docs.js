const domNode = document.getElementById("api");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  defaultModelsExpandDepth: 0,
  // Otherwise the page may send the schema's address to swagger.io.
  validatorUrl: null,
  // The OpenAPI version's stamp is too faint to read.
  plugins: [() => ({ components: { OpenAPIVersion: () => null } })],
});
