// The type checker finds a phrase that has no translation. These find what it cannot.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { it } from 'node:test';

const FOLDER = new URL('../../../web/console/', import.meta.url);
const isCatalogue = (file) => file.startsWith('zh-');
const files = readdirSync(FOLDER);
const source = files.filter((file) => !isCatalogue(file))
  .map((file) => readFileSync(new URL(file, FOLDER), 'utf8')).join('');
const catalogues = await Promise.all(files.filter(isCatalogue).map((file) => import(new URL(file, FOLDER))));
const translations = catalogues.flatMap((catalogue) => Object.entries(catalogue.default));

it('uses every phrase, and translates each once', () => {
  const phrases = translations.map(([phrase]) => phrase);
  assert.ok(phrases.length > 0);
  assert.deepEqual(phrases.filter((phrase) => !source.includes(`'${phrase}'`)), []);
  assert.deepEqual(phrases.filter((phrase, index) => phrases.indexOf(phrase) < index), []);
});

it("keeps a phrase's placeholders in its translation", () => {
  const placeholders = (text) => text.match(/(?<=\{)\w+/g)?.sort();
  for (const [phrase, chinese] of translations) {
    assert.deepEqual(placeholders(chinese), placeholders(phrase), phrase);
  }
});
