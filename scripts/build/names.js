// Finds the property names that the build may shorten. A user's minifier cannot know that they are safe to.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { fromRoot } from './run.js';

const SOURCE = fromRoot('pkg-template/src');

/** @param {string} file */
const parse = file => ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);

/**
 * @param {ts.Node} node
 * @returns {Generator<ts.Node>}
 */
function* walk(node) {
  yield node;
  const children = [];
  node.forEachChild(child => void children.push(child));
  for (const child of children) yield* walk(child);
}

/** @param {ts.Node} node */
const isMember = node => ts.isClassElement(node) || ts.isTypeElement(node) || (ts.isParameter(node) && node.modifiers);

/**
 * @param {string[]} files
 * @param {(node: ts.Node) => unknown} isWanted
 */
function namesIn(files, isWanted) {
  const nodes = files.flatMap(file => [...walk(parse(file))]).filter(isWanted);
  return nodes.map(node => (node.name ?? node).text).filter(Boolean);
}

/** What the shell declares or calls in the module, less any name that a user's or the platform's object may have. */
export function findInternalNames() {
  const sources = readdirSync(SOURCE, { recursive: true }).filter(file => /^(?!generated).*\.ts$/.test(file));
  const shell = sources.map(file => join(SOURCE, file));
  const publicFiles = parse(join(SOURCE, 'index.ts')).statements.map(({ moduleSpecifier }) =>
    join(SOURCE, moduleSpecifier.text.replace(/js$/, 'ts')),
  );
  const libraries = dirname(ts.getDefaultLibFilePath({}));
  const platform = readdirSync(libraries).filter(file => /^lib\.(dom|es).*\.d\.ts$/.test(file));
  const reserved = new Set([
    ...namesIn([...publicFiles, ...platform.map(file => join(libraries, file))], isMember),
    // It may be used as a key.
    ...namesIn(shell, ts.isStringLiteral),
  ]);
  const exports = namesIn(shell, ts.isPropertyAccessExpression).filter(name => /^[a-z]+_[a-z_]+$/.test(name));
  return new Set([...namesIn(shell, isMember), ...exports].filter(name => !reserved.has(name)));
}
