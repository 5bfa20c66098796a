// The parser alone loads none of the package's tables of CSS properties, and has no types of its own.
declare module "css-tree/parser" {
  export { parse as default } from "css-tree";
}
