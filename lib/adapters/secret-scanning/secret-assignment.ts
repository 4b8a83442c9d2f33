const NAME_PATTERN = String.raw`(?:pass|pwd|secret|token|key|salt|credential|auth(?!or))[\w.-]{0,40}`;
const ASSIGNMENT_OPERATOR_PATTERN = String.raw`["'\]]{0,2}(?:: ?\w{1,12})? {0,40}(?::=|=>|[:=]) {0,4}["'\x60]?`;
const CHARACTER_PATTERN = String.raw`[\w!@#$%^&*+=?~./-]`;
const MIXED_VALUE_PATTERN = String.raw`(?=${CHARACTER_PATTERN}{0,64}\d)(?=${CHARACTER_PATTERN}{0,64}[a-z])${CHARACTER_PATTERN}{8,512}`;

const GENERIC_ASSIGNMENT_PATTERN = new RegExp(
  String.raw`${NAME_PATTERN}${ASSIGNMENT_OPERATOR_PATTERN}${MIXED_VALUE_PATTERN}(?:["'\x60]| {0,8}$| {1,8}#)`,
  "i",
);
const ENV_ASSIGNMENT_PATTERN = /(?:PASS|PWD|SECRET|TOKEN|KEY|SALT)[A-Z\d_]{0,40}=["']?[^\s"'$[]{6}/;

/**
 * Returns whether `line` may assign a secret. It has far more false positives than masking, which must not hide code
 * from review, so use it only on lines that can be omitted.
 */
export function isPossibleSecretAssignment(line: string): boolean {
  return GENERIC_ASSIGNMENT_PATTERN.test(line) || ENV_ASSIGNMENT_PATTERN.test(line);
}
