// The server names the form that it last obeyed in a cookie, which outlasts the redirect that follows.

const NAME = "forenoon_saved";
const { home } = document.getElementById("draft-note")?.dataset ?? {};

/** Return the `once` of the form that was just saved, if any, and forget it. */
export function takeReceipt() {
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(`${NAME}=`));
  if (cookie) document.cookie = `${NAME}=; max-age=0; path=${home}`;
  return cookie?.slice(NAME.length + 1);
}
