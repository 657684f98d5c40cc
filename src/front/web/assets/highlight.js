// Colours code, given its language's keywords and comment signs.

const STRING = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"|(?<![&<\w])'(?:\\.|[^'\\\n])*'`;

/**
 * @param {string} name
 * @param {string} text
 * @param {string} [className]
 */
export function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

/**
 * @param {string} code
 * @param {DOMStringMap} language
 */
export function highlighted(code, { keywords = "", comments = "" }) {
  if (!keywords) return [code];
  const words = new Set(keywords.split(" "));
  const comment = comments.split(" ").map((sign) => `${sign}.*`).join("|");
  const pattern = new RegExp(String.raw`(${comment}|/\*[^]*?\*/)|(${STRING})|(\b\d[\w.]*)|(\w+)`, "g");
  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const { 0: token, 1: isComment, 2: isString, 3: isNumber, index } of code.matchAll(pattern)) {
    const isKeyword = words.has(token) || (token === token.toUpperCase() && words.has(token.toLowerCase()));
    const kind = (isComment && "comment") || (isString && "string") || (isNumber && "number") || (isKeyword && "keyword");
    if (!kind) continue;
    pieces.push(code.slice(done, index), element("span", token, kind));
    done = index + token.length;
  }
  return [...pieces, code.slice(done)];
}
