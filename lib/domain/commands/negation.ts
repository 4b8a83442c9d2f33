/** Particles and adverbs that can occur between a command and its negation. */
const PARTICLES_PATTERN = String.raw`(?:\s|[はをも]|まだ|絶対に?|[은는을를]|아직|अभी|को){0,6}`;

/** A negated "do", which cannot start a reason or a lesson, in languages that put it after the command. */
const NEGATED_AUXILIARY_PATTERN = new RegExp(
  String.raw`^${PARTICLES_PATTERN}(?:しな[いく]|しません|せず|しちゃ|して(?:は|ほしくな|欲しくな)|하지\s?[마말않]|하면\s?안|(?:मत|न|नहीं)\sकर|نکن)`,
  "u",
);

const NEGATED_CLAUSE_PATTERN =
  /^[^\p{Terminal_Punctuation}\n]*?(?:ないで(?!す)|なくて|禁止|だめ|ダメ|やめ|不要|不用|先别|지\s?[마말]|(?<!\p{L})(?:не\s(?:надо|нужно)|मत\s))/iu;

/**
 * Whether `suffix`, the text after a command and its finding numbers, negates that command. If `hasFreeText` is true,
 * `suffix` is a reason or a lesson, in which a negation of another verb does not count.
 */
export function isNegation(suffix: string, hasFreeText: boolean): boolean {
  return NEGATED_AUXILIARY_PATTERN.test(suffix) || (!hasFreeText && NEGATED_CLAUSE_PATTERN.test(suffix));
}
