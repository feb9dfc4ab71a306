// Reads a JSON list of MDX texts, and prints the links and headings that remark-mdx finds in each.
import { json } from "node:stream/consumers";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import remarkMdx from "remark-mdx";
import remarkParse from "remark-parse";
import { unified } from "unified";

const parser = unified().use([remarkParse, remarkFrontmatter, remarkGfm, remarkMdx]);
const all = (node) => [node, ...(node.children ?? []).flatMap(all)];

function read(text) {
  const nodes = all(parser.parse(text));
  const isWritten = (node) => node.url !== undefined && "![".includes(text[node.position?.start.offset]);
  const attributes = nodes.flatMap((node) => node.attributes ?? []);
  const literals = attributes.filter((a) => ["href", "src"].includes(a.name) && typeof a.value === "string");
  return {
    links: [...nodes.filter(isWritten).map((node) => node.url), ...literals.map((a) => a.value)],
    headings: nodes.filter((node) => node.type === "heading").map((node) => node.position.start.line),
  };
}

const results = (await json(process.stdin)).map((text) => {
  try {
    return read(text);
  } catch {
    return null;
  }
});
console.log(JSON.stringify(results));
