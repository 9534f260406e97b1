// Where the table is stands in the URL's fragment, which browsers never send: no log sees an invite code.

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (place = {}) => `#${new URLSearchParams(place)}`;
export const fullLink = (place) => location.origin + location.pathname + link(place);

/** Goes there in place of the present page, which the Back button then skips. */
export const moveOn = (place) => location.replace(link(place));

export const isLocalOnly = () =>
  /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
