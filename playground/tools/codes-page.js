// Fills codes.html with the explanations of the codes, so that neither the module nor the page holds them.

import { readFileSync } from "node:fs";

import { Marked } from "marked";

function render() {
  const markdown = readFileSync("../docs/codes.md", "utf8");
  const renderer = {
    heading: ({ text, depth }) => `<h${depth} id="${text}">${text}</h${depth}>\n`,
    // The other pages of the manual are not on the site.
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
  };
  return new Marked({ renderer }).parse(markdown.slice(markdown.indexOf("\n## ")));
}

export const codesPage = {
  name: "codes-page",
  transformIndexHtml: (html) => html.replace("<!-- docs/codes.md -->", render),
};
