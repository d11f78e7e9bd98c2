/** In a sandboxed frame WebKit lets 'self' match nothing. There the same policy is given with the site's name. */

declare const POLICY: string;

if (origin === "null" && location.protocol !== "file:") {
  const policy = POLICY.replaceAll("'self'", `'self' ${new URL(location.href).origin}`);
  // A second policy could only narrow the first, so the open tag keeps the page's own from being read.
  document.write(`<meta http-equiv="Content-Security-Policy" content="${policy}"><noscript>`);
}

export {};
