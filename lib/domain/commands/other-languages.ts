/** Forms of "please" and honorifics, which do not change the meaning of the command beside them. */
const POLITE_WORD_ALTERNATIVES = [
  "を?(?:して(?:ください|下さい)?|お(?:願|ねが)い(?:します)?)|さん",
  "[请請]|一下|吧|谢谢|謝謝",
  "해\\s?(?:주세요|줘)|부탁(?:드립니다|합니다|해요)|님",
  "пожалуйста|будь ласка|παρακαλώ",
  "من فضلك|لطفا|בבקשה|कृपया|करें|หน่อย|ครับ|ค่ะ",
  "(?:bitte|por favor|per favore|proszę|s['’]il (?:te|vous) pla[iî]t)(?!\\p{Script=Latin})",
];

export const POLITE_WORD_PATTERN = `(?:${POLITE_WORD_ALTERNATIVES.join("|")})`;
export const POLITE_SUFFIX_PATTERN = String.raw`(?:[ \t\u3000,，、]{0,3}${POLITE_WORD_PATTERN}){0,3}`;

/** One character of a sentence in a non-Latin script, or "PR", which such sentences also use. `·` is masked code. */
const NON_LATIN_TEXT_PATTERN = String.raw`(?:PR|[^\p{Script=Latin}\p{Sentence_Terminal}\n·()])`;
const NON_LATIN_LETTER_PATTERN = String.raw`(?!\p{Script=Latin})\p{L}`;
const STATEMENT_END_PATTERN = String.raw`(?:(?![?？؟])\p{Sentence_Terminal}(?!\w)|\n|$)`;

/** Matches `command` as the only Latin text of a sentence in another script, unless that sentence is a question. */
export function buildEmbeddedPattern(command: string): RegExp {
  const sentencePattern = `${NON_LATIN_TEXT_PATTERN}{0,60}${command}${NON_LATIN_TEXT_PATTERN}{0,60}${STATEMENT_END_PATTERN}`;
  return new RegExp(String.raw`^(?=[^\n]{0,80}${NON_LATIN_LETTER_PATTERN})${sentencePattern}`, "iu");
}
