// The ranking weights of related code. A score of 1 corresponds to the first lines of a function that an added line
// calls. Weights are multipliers unless documented otherwise.

/** The weights of a name that the diff uses. */
export const USE_WEIGHTS = {
  byRole: { call: 1, type: 0.9, member: 0.7, variable: 0.5, text: 0.2 },
  byLineKind: { added: 1, removed: 0.35, context: 0 },
  testFile: 0.2,
  /** The factor for a name that is only the receiver of a member access. The member is a separate use. */
  receiver: 0.6,
  /** Added to the factor each time the net number of changed lines with the name doubles. */
  frequencyBonusPerDoubling: 1 / 8,
  maxFrequencyFactor: 1.6,
};

/** The weights of a definition of a name that the diff uses. */
export const DEPENDENCY_WEIGHTS = {
  minScoreToParse: 0.1,
  /** A name on more lines of the repository is a utility, such as a logger, and selects no definition. */
  maxMentionCount: 100,
  /** A name on this many lines of the base file is a convention of that file, and selects no definition. */
  establishedLineCount: 4,
  /** The maximum number of mentions of a type that selects its definition from an edited signature. */
  maxRareMentionCount: 20,
};

/** The weights of a reference to an edited definition, by definition kind and `changeKind`. */
export const EDIT_WEIGHTS = {
  function: { removed: 30, signature: 30, moved: 3, body: 0.9 },
  type: { removed: 30, signature: 20, moved: 2, body: 0.4 },
  value: { removed: 4, signature: 1.5, moved: 1, body: 0.8 },
};

/** The weights of a line that mentions an edited definition, before its file is parsed. */
export const DEPENDENT_WEIGHTS = {
  minScoreToParse: 0.1,
  editInTestFile: 0.1,
  localDefinition: 0.5,
  testFile: 0.25,
  /** The factor, by `changeKind`, for a line that qualifies the name with another type. */
  otherOwner: { removed: 0.2, signature: 0.2, moved: 0, body: 0 },
  /** The factor for a line that the change edits in another part. */
  rewrittenLine: 0.03,
  nonImportOfMoved: 0.1,
  importOfRemoved: 0.1,
  qualifiedByOwner: 2,
  commonName: 0.3,
  uncalledFunction: 0.5,
};

/**
 * A score is divided by `1 + n / anyFile + m / sameFile`, where `n` is the number of higher-ranked references to the
 * same edit, and `m` the number of those in the same file.
 */
export const REPETITION_DIVISORS = { anyFile: 3, sameFile: 2 };

/** The weights of a line that mentions an edited definition, after its file is parsed. */
export const SITE_WEIGHTS = {
  subtype: 2,
  construction: 3,
  shadowed: 0.05,
  overrideOrPrototype: 0.6,
  declarationBody: 0.5,
};

/** The weights of a call, by whether its argument count matches the old and the new signature. */
export const ARITY_WEIGHTS = { newOnly: 0.1, oldOnly: 5, neither: 0.5, notRemovedSignature: 0.2 };

/** A match that no import resolves is dropped below these probabilities. */
export const UNRESOLVED_MATCH_THRESHOLDS = { minProbability: 0.5, minProbabilityAfterBreakingEdit: 0.2 };

/**
 * The factor on the probability of an unresolved member whose receiver is declared with another type, which may be a
 * supertype.
 */
export const OTHER_RECEIVER_TYPE_WEIGHT = 0.5;

/** Probabilities, treated as independent, that a name refers to a definition. `common` is a non-distinctive name. */
export const REFERENCE_PROBABILITIES = {
  sameFile: { distinctive: 0.9, common: 0.45 },
  name: { distinctive: 0.9, common: 0.12 },
  fieldNameFactor: 0.5,
  importsModule: { default: 0.9, commonMember: 0.4 },
  mentionsOwner: { distinctive: 0.9, common: 0.5 },
  sameDirectory: { default: 0.3, commonField: 0.1 },
  importsName: 0.7,
};

/** Proximity is the language factor times `base + sharedDirectories * (fraction of directories in common)`. */
export const PROXIMITY_WEIGHTS = {
  otherLanguage: 0.1,
  unknownLanguage: 0.6,
  base: 0.75,
  sharedDirectories: 0.2,
};

/** The weights of a match found by text search alone. */
export const TEXT_MATCH_WEIGHTS = {
  fieldAssignment: 1.2,
  stringLiteral: 2.5,
  otherLanguageDeclaration: 3,
};

/** The selection of the function that contains a changed line. */
export const CHANGED_FUNCTION_SETTINGS = {
  score: 3,
  /** A longer function is shown as windows of `windowRadiusLines` lines on each side of its changed lines. */
  maxWholeLines: 200,
  windowRadiusLines: 30,
  /** The minimum number of lines of code outside the diff, and of statements among them that depend on the change. */
  minLinesOutsideDiff: 12,
  minDependentStatements: 3,
};

/** The number of lines after a changed branch or exit that count as control-dependent on it. */
export const CONTROLLED_LINE_COUNT = 12;

/** The maximum line count, by kind, at which a used definition is included in full. */
export const MAX_WHOLE_LINES = { function: 100, type: 50, value: 50 };

/**
 * A whole definition of `referenceLineCount` lines scores `factor` times its relevance, and none scores less than one
 * of `minLineCount` lines.
 */
export const WHOLE_DEFINITION_WEIGHTS = { factor: 2.5, referenceLineCount: 10, minLineCount: 4 };

/** The line count of each range of a long function, and the fraction of the definition's score that it adds. */
export const DEFINITION_WINDOWS = [
  { lineCount: 20, scoreFraction: 1.6 },
  { lineCount: 50, scoreFraction: 0.8 },
];

/** The radius in lines of each window around a reference, and the fraction of the capped score that it adds. */
export const SITE_WINDOWS = [
  { radiusLines: 3, scoreFraction: 0.6 },
  { radiusLines: 8, scoreFraction: 0.3 },
];
export const MAX_SITE_WINDOW_SCORE = 1.5;

/** The fraction of a range's score that the previous range gains if it already contains all of the lines. */
export const COMPLETE_RANGE_SCORE_FRACTION = 0.5;

/** The weight of a single line, such as a field or an assignment, whose name is not distinctive. */
export const COMMON_NAME_LINE_WEIGHT = 0.45;

/** The minimum `relevance` of a candidate, regardless of the budget. */
export const MIN_CANDIDATE_SCORE = 0.3;

/** The minimum score for a text match. */
export const MIN_TEXT_MATCH_SCORE = 0.4;

/**
 * The minimum score for a reference to a definition of which only the body changed, and for an
 * unresolved match of a common name.
 */
export const MIN_WEAK_SITE_SCORE = { resolved: 0.6, unresolved: 0.75 };

/**
 * The maximum number of sites per edit: those that it breaks, those that it may affect, and those of a changed body.
 */
export const SITE_LIMITS = { brokenSiteCount: 6, affectedSiteCount: 1, compatibleSiteCount: 4 };

/** The minimum product of a range's score per character and the budget in characters. Ranges below it are omitted. */
export const MIN_BUDGET_SCORE = 0.4;

/** The token budget for related code per part, before the `context_tokens` cap. */
export const TOKEN_BUDGET = { base: { firstReview: 4_000, push: 200 }, perChangedLine: 40 };
