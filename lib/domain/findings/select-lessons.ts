import { createPathMatcher } from "#/lib/domain/policy/globs.ts";
import { type Guidance, markApplied, markOmitted } from "#/lib/domain/rules/guidance.ts";
import { formatLessonId, type Lesson } from "./lesson.ts";

/** `paths` includes the old path of a renamed file. `getText` returns the title and the diff. */
export type LessonQuery = { paths: string[]; getText(): string };

/** Lessons add input tokens for every role in every iteration. */
const BRIEF_LIMITS = { lessonCount: 20, totalCharacters: 6_000 };

/** The prefix length by which words are compared, so that "rounding" matches "rounded". */
const STEM_LENGTH = 5;

/**
 * Selects the `lessons` for a change within `BRIEF_LIMITS`: those with `paths` first, then by relevance, then the
 * newest.
 */
export function selectLessons(
  lessons: Lesson[],
  { paths, getText }: LessonQuery,
): { lessons: Lesson[]; guidance: Guidance[] } {
  const isGeneral = (lesson: Lesson): boolean => lesson.paths.length === 0;
  const matchingLessons = lessons.filter(
    (lesson) => isGeneral(lesson) || paths.some(createPathMatcher(lesson.paths)),
  );
  const selectLessonsByScore = (scoresByLesson?: Map<Lesson, number>): Lesson[] =>
    selectLessonsWithinLimits(
      matchingLessons.toSorted(
        (a, b) =>
          Number(isGeneral(a)) - Number(isGeneral(b)) ||
          (scoresByLesson?.get(b) ?? 0) - (scoresByLesson?.get(a) ?? 0) ||
          b.id - a.id,
      ),
    );
  let selectedLessons = selectLessonsByScore();
  if (selectedLessons.length < matchingLessons.length)
    selectedLessons = selectLessonsByScore(
      computeRelevanceScores(matchingLessons, `${paths.join(" ")} ${getText()}`),
    );

  const guidance = lessons.map((lesson) => {
    const guidanceKey = { kind: "lesson", id: formatLessonId(lesson.id) } as const;
    if (selectedLessons.includes(lesson)) return markApplied(guidanceKey);
    return markOmitted(guidanceKey, matchingLessons.includes(lesson) ? "over_budget" : "other_paths");
  });
  return { lessons: selectedLessons, guidance };
}

function selectLessonsWithinLimits(lessons: Lesson[]): Lesson[] {
  let remainingCharacters = BRIEF_LIMITS.totalCharacters;
  return lessons
    .filter(({ text, paths }) => {
      const characterCount = text.length + paths.join().length;
      if (characterCount > remainingCharacters) return false;
      remainingCharacters -= characterCount;
      return true;
    })
    .slice(0, BRIEF_LIMITS.lessonCount);
}

/** Sums the inverse document frequency of the stems that a lesson shares with `changeText`, normalized by length. */
function computeRelevanceScores(lessons: Lesson[], changeText: string): Map<Lesson, number> {
  const changeStems = extractStems(changeText);
  const lessonStemPairs = lessons.map((lesson) => [lesson, extractStems(lesson.text)] as const);
  const occurrencesByStem = Map.groupBy(
    lessonStemPairs.flatMap(([, stems]) => [...stems]),
    (stem) => stem,
  );
  const getWeight = (stem: string): number =>
    Math.log(lessons.length / (occurrencesByStem.get(stem)?.length ?? 1));
  return new Map(
    lessonStemPairs.map(([lesson, stems]) => {
      const weight = [...stems.intersection(changeStems)].reduce((sum, stem) => sum + getWeight(stem), 0);
      return [lesson, weight / Math.sqrt(stems.size || 1)];
    }),
  );
}

/** Returns the word stems of `text`. Identifiers in camelCase and snake_case are split into words. */
function extractStems(text: string): Set<string> {
  const words = text.match(/\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}(?!\p{Ll})|\p{Lo}{2}/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase().slice(0, STEM_LENGTH)));
}
