import { addAccountLesson, deleteAccountLesson, editAccountLesson } from "./account-lessons.ts";
import {
  acceptRepositoryLesson,
  addRepositoryLesson,
  deleteRepositoryLesson,
  editRepositoryLesson,
} from "./change.ts";
import { countLessons } from "./counts.ts";
import { listVisibleLessons } from "./list.ts";

export const lessons = {
  list: listVisibleLessons,
  tally: countLessons,
  add: addRepositoryLesson,
  accept: acceptRepositoryLesson,
  edit: editRepositoryLesson,
  delete: deleteRepositoryLesson,
  addToAccount: addAccountLesson,
  editInAccount: editAccountLesson,
  deleteFromAccount: deleteAccountLesson,
};
