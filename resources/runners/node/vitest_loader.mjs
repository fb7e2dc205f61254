// Hands the class Vitest, which the package does not export, to vitest.cjs.

export function exposeVitest(url, loaded) {
  if (loaded.format !== 'module' || !url.includes('/vitest/dist/')) return loaded;
  const source = Buffer.from(loaded.source).toString();
  if (!/^(class Vitest|var Vitest = class( Vitest)?) \{/m.test(source)) return loaded;
  return { ...loaded, source: `${source}\n;globalThis[Symbol.for('owl.vitest')]?.(Vitest);\n` };
}

export async function load(url, context, next) {
  return exposeVitest(url, await next(url, context));
}
