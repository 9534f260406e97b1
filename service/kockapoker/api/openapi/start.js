SwaggerUIBundle({
  url: new URL("../openapi.json", document.currentScript.src).pathname + location.search,
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
  // Swagger UI only offers a download for an attachment, and would show a PDF as text.
  responseInterceptor(response) {
    if (response.headers["content-type"] === "application/pdf") {
      response.headers["content-disposition"] = 'attachment; filename="kockapoker.pdf"';
    }
    return response;
  },
});
