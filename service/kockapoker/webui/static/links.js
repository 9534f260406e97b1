// The current screen is in the URL's fragment. Browsers never send that, so no log sees an invite code.

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (parameters = {}) => `#${new URLSearchParams(parameters)}`;
export const fullLink = (parameters) => location.origin + location.pathname + link(parameters);

/** Navigates without adding a history entry, so the Back button skips the current page. */
export const replaceLocation = (parameters) => location.replace(link(parameters));

export const isLocalOnly = () =>
  /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
