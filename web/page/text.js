export const chinese = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith('zh');

export const language = chinese ? 'zh-Hans' : 'en';

/** @type {Record<string, string>} */
export const words = (await (chinese ? import('./text-zh.js') : import('./text-en.js'))).default;

/** Empty for a name that has no text. @param {string} name @param {unknown[]} values */
export const text = (name, ...values) => words[name]?.replace(/{}/g, () => `${values.shift()}`) ?? '';
