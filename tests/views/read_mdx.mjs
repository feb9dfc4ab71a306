// Reads a JSON list of MDX texts, and prints the syntax tree, or the error, of each.
import { json } from "node:stream/consumers";
import remarkGfm from "remark-gfm";
import remarkMdx from "remark-mdx";
import remarkParse from "remark-parse";
import { unified } from "unified";

const parser = unified().use(remarkParse).use(remarkGfm).use(remarkMdx);
const trees = (await json(process.stdin)).map((text) => {
  try {
    return parser.parse(text);
  } catch (error) {
    return { type: "error", value: error.message };
  }
});
console.log(JSON.stringify(trees, (key, value) => (key === "position" ? undefined : value)));
