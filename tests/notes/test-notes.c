#include "base/error.h"
#include "load/fingerprint.h"
#include "load/load.h"
#include "notes/notebook.h"
#include "notes/shelf.h"
#include "traces.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* Worked out apart from the product, by the recipe in load/fingerprint.h. */
#define SMALL_FINGERPRINT "5747f6df9f3a4b87885424b07e61e85c42fd68d178c7ce77fa12d8e89d4d176a"
#define LARGE_FINGERPRINT "f69ec157ac71600a67c28551a9feb4fb8bd081a5e04da263e47fd5f6dec79834"
#define FOLDER_FINGERPRINT "ac8d8b4a8ee1146ada32d118aafe6268cfafc225700f3313fca2fb83dd802169"

#define SMALL "[{\"ph\":\"X\",\"pid\":1,\"name\":\"a\",\"ts\":1,\"dur\":10}]"
#define OTHER "[{\"ph\":\"X\",\"pid\":1,\"name\":\"b\",\"ts\":100,\"dur\":10}]"
#define N_WRITERS 4
#define NOTES_EACH 10

/* GLib reads XDG_DATA_HOME once, so that is a link to the folder of the running test. */
static void
use_empty_shelf(void)
{
  g_unlink(g_get_user_data_dir());
  g_assert_no_errno(g_mkdir(test_path("data"), 0700));
  g_assert_no_errno(symlink(test_path("data"), g_get_user_data_dir()));
}

static TlTrace *
load(const TlLoadInput *inputs, gsize n_inputs)
{
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(inputs, n_inputs, &(TlLoadOptions){.fingerprints = true}, NULL, &error);

  g_assert_no_error(error);
  return trace;
}

static TlNotebook *
open_notebook(const char *name, const char *text, GError **unreadable)
{
  g_autoptr(TlTrace) trace = load(&(TlLoadInput){test_write_file(name, text, -1)}, 1);

  return tl_notebook_new(trace, unreadable);
}

static void
put(TlNotebook *notebook, gint64 ts, const char *text)
{
  tl_notebook_put(notebook, &(TlNote){.ts = ts, .text = (char *)text});
}

static void
assert_notes(TlNotebook *notebook, const char *expected)
{
  const GPtrArray *notes = tl_notebook_get_notes(notebook);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < notes->len; i++) {
    const TlNote *note = notes->pdata[i];
    g_string_append_printf(text, "%d %s|", (int)note->ts, note->text);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
assert_fingerprint(const char *path, const char *expected)
{
  g_autoptr(TlTrace) trace = load(&(TlLoadInput){path}, 1);

  g_assert_cmpstr(trace->sources[0].fingerprint, ==, expected);
}

static gssize
read_crosses(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  memset(buffer, 'x', size);
  return (gssize)size;
}

static gssize
read_zeros(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  memset(buffer, 0, size);
  return (gssize)size;
}

static void
test_fingerprints_never_change(void)
{
  g_autoptr(GString) large = g_string_new(NULL);
  const TlFile *files[] = {&(TlFile){"README", "README", 5000, read_crosses},
                           &(TlFile){"a/channel_0", "channel_0", 5000, read_zeros},
                           &(TlFile){"a/metadata", "metadata", 5000, read_crosses},
                           &(TlFile){"picture.png", "picture.png", 5000, read_zeros}};
  g_autofree char *of_folder = tl_fingerprint_folder(&(TlFolder){files, G_N_ELEMENTS(files)});

  for (int i = 0; i < 200000; i++)
    g_string_append_printf(large, "main;f%d 1\n", i);
  assert_fingerprint(test_write_file("small", SMALL, -1), SMALL_FINGERPRINT);
  assert_fingerprint(test_write_file("marked", "\xEF\xBB\xBF" SMALL, -1), SMALL_FINGERPRINT);
  assert_fingerprint(test_write_file("large", large->str, -1), LARGE_FINGERPRINT);
  g_assert_cmpstr(of_folder, ==, FOLDER_FINGERPRINT);
}

static void
test_version_1_opens_whole(void)
{
  const char *path = g_test_get_filename(G_TEST_DIST, "notes", "version-1.json", NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlNotes) notes = tl_notes_read_file(path, &error);

  g_assert_no_error(error);
  g_assert_cmpuint(notes->notes->len, ==, 2);
  g_assert_cmpint(((TlNote *)notes->notes->pdata[0])->ts, ==, 1565032634484298721);
  g_assert_cmpint(((TlNote *)notes->notes->pdata[1])->dur, ==, 3000);
  g_assert_cmpint(g_array_index(notes->traces, TlNotedTrace, 1).shift, ==, -20000000);
  g_assert_cmpint(notes->view->span, ==, 101725620773);
  g_assert_cmpint(notes->view->scroll, ==, 40);
  g_assert_true(g_array_index(notes->view->tracks, TlTrackChoice, 0).pinned);
  g_assert_cmpfloat(g_array_index(notes->view->tracks, TlTrackChoice, 0).stretch, ==, 1.3);

  g_autoptr(GBytes) written = tl_notes_to_json(notes);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  g_autoptr(GBytes) original = g_mapped_file_get_bytes(file);
  g_assert_true(g_bytes_equal(written, original));

  g_assert_true(tl_shelf_import(notes, NULL) && tl_shelf_import(notes, NULL));
  g_autoptr(TlNotebook) notebook = open_notebook("any name", SMALL, NULL);
  assert_notes(notebook, "2000 Größer als \"gestern\"|");
}

static void
test_notes_follow_the_content(void)
{
  g_autoptr(TlNotebook) first = open_notebook("here/trace", SMALL, NULL);
  put(first, 5000, "later");
  put(first, 2000, "earlier");

  g_autoptr(TlNotebook) moved = open_notebook("there/renamed", SMALL, NULL);
  g_autoptr(TlNotebook) replaced = open_notebook("here/trace", OTHER, NULL);
  assert_notes(moved, "2000 earlier|5000 later|");
  assert_notes(replaced, "");

  g_autoptr(GDir) beside = g_dir_open(test_path("here"), 0, NULL);
  g_assert_cmpstr(g_dir_read_name(beside), ==, "trace");
  g_assert_null(g_dir_read_name(beside));
}

static void
test_notes_move_with_their_trace(void)
{
  TlLoadInput inputs[] = {{test_write_file("other", OTHER, -1)},
                          {test_write_file("small", SMALL, -1), 500000, .aligned = true}};
  g_autoptr(TlTrace) trace = load(inputs, 2);
  g_autoptr(TlNotebook) together = tl_notebook_new(trace, NULL);

  put(together, 105000, "in other");
  put(together, 502000, "in small");
  assert_notes(together, "105000 in other|502000 in small|");

  g_autoptr(TlNotebook) alone = open_notebook("small", SMALL, NULL);
  assert_notes(alone, "2000 in small|");
}

static void
test_two_windows_share(void)
{
  g_autoptr(TlNotebook) left = open_notebook("trace", SMALL, NULL);
  g_autoptr(TlNotebook) right = open_notebook("trace", SMALL, NULL);

  put(left, 1, "left");
  put(right, 2, "right");
  tl_notebook_keep_view(left, NULL);
  while (tl_notebook_get_notes(left)->len < 2)
    g_main_context_iteration(NULL, TRUE);
  tl_notebook_remove(right, tl_notebook_get_notes(right)->pdata[0]);
  put(left, 3, "again");
  assert_notes(left, "2 right|3 again|");
}

static gpointer
write_notes(gpointer writer)
{
  for (int i = 0; i < NOTES_EACH; i++) {
    g_autoptr(TlNotes) notes = tl_notes_new();
    TlNote note = {(char *)"same id", (char *)SMALL_FINGERPRINT, GPOINTER_TO_INT(writer), i,
                   (char *)"text"};

    tl_notes_add_trace(notes, &(TlNotedTrace){note.trace, (char *)"trace"});
    g_ptr_array_add(notes->notes, tl_note_copy(&note));
    g_assert_true(tl_shelf_import(notes, NULL));
  }
  return NULL;
}

static void
test_racing_writers_lose_nothing(void)
{
  GThread *writers[N_WRITERS];

  for (int i = 0; i < N_WRITERS; i++)
    writers[i] = g_thread_new("writer", write_notes, GINT_TO_POINTER(i));
  for (int i = 0; i < N_WRITERS; i++)
    g_thread_join(writers[i]);

  g_autoptr(TlNotes) kept = tl_shelf_read(SMALL_FINGERPRINT, NULL);
  g_assert_cmpuint(kept->notes->len, ==, (gsize)N_WRITERS * NOTES_EACH);
}

static void
test_unreadable_file_is_kept(gconstpointer content)
{
  g_autofree char *folder = tl_shelf_folder();
  g_autofree char *path = g_build_filename(folder, SMALL_FINGERPRINT ".json", NULL);
  g_autofree char *after = NULL;
  g_autoptr(GError) unreadable = NULL;

  use_empty_shelf();
  g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
  g_assert_true(g_file_set_contents(path, content, -1, NULL));

  g_autoptr(TlNotebook) notebook = open_notebook("trace", SMALL, &unreadable);
  g_assert_true(g_str_has_prefix(unreadable->message, path));
  put(notebook, 1, "new");

  g_autoptr(TlNotebook) again = open_notebook("trace", SMALL, NULL);
  assert_notes(again, "1 new|");
  tl_notebook_remove(again, tl_notebook_get_notes(again)->pdata[0]);
  g_assert_true(g_file_get_contents(path, &after, NULL, NULL));
  g_assert_cmpstr(after, ==, content);
}

static void
count_failure(int *count)
{
  ++*count;
}

static void
test_unwritable_folder_loses_nothing_on_screen(void)
{
  g_autofree char *blocker = g_build_filename(g_get_user_data_dir(), "tracelane", NULL);
  int n_failures = 0;

  g_assert_true(g_file_set_contents(blocker, "", 0, NULL));

  g_autoptr(GError) unreadable = NULL;
  g_autoptr(TlNotebook) notebook = open_notebook("trace", SMALL, &unreadable);
  g_assert_no_error(unreadable);
  g_signal_connect_swapped(notebook, "failed", G_CALLBACK(count_failure), &n_failures);
  put(notebook, 1, "precious");
  g_assert_cmpint(n_failures, ==, 1);
  assert_notes(notebook, "1 precious|");

  g_autoptr(TlNotes) exported = tl_notebook_export(notebook, NULL);
  g_assert_cmpuint(exported->notes->len, ==, 1);
}

static void
test_fingerprint_cannot_be_a_path(void)
{
  g_autoptr(GError) error = NULL;
  const char *path =
      test_write_file("notes",
                      "{\"format\": \"tracelane-notes\", \"version\": 1, \"notes\": [],"
                      "\"traces\": [{\"name\": \"x\", \"fingerprint\": \"../elsewhere\"}]}",
                      -1);

  g_assert_null(tl_notes_read_file(path, &error));
  g_assert_error(error, TL_ERROR, TL_ERROR_DAMAGED);
  g_assert_nonnull(strstr(error->message, "fingerprint"));
}

static TlTrace *
load_pair(const char *first, gint64 first_shift, const char *second, gint64 second_shift)
{
  TlLoadInput inputs[] = {
      {test_write_file("first", first, -1), first_shift, NULL, first_shift != 0},
      {test_write_file("second", second, -1), second_shift, NULL, second_shift != 0}};

  return load(inputs, G_N_ELEMENTS(inputs));
}

static void
test_file_about_more_traces_than_are_open(void)
{
  g_autoptr(TlTrace) both = load_pair(SMALL, 0, OTHER, 0);
  g_autoptr(TlNotebook) together = tl_notebook_new(both, NULL);

  put(together, 2000, "in small");
  put(together, 105000, "in other");

  g_autoptr(TlNotes) file = tl_notebook_export(together, NULL);
  g_autoptr(TlNotebook) alone = open_notebook("small", SMALL, NULL);
  tl_notebook_adopt(alone, file);
  assert_notes(alone, "2000 in small|");
}

static void
test_adopted_note_is_apart_from_its_original(void)
{
  g_autoptr(TlNotebook) small = open_notebook("small", SMALL, NULL);
  g_autoptr(TlNotebook) other = open_notebook("other", OTHER, NULL);
  put(small, 2000, "slow");

  g_autoptr(TlNotes) file = tl_notebook_export(small, NULL);
  tl_notebook_adopt(other, file);
  tl_notebook_adopt(other, file);

  g_autoptr(TlTrace) both = load_pair(SMALL, 0, OTHER, 7);
  g_autoptr(TlNotebook) together = tl_notebook_new(both, NULL);
  assert_notes(together, "2000 slow|2007 slow|");
  tl_notebook_remove(together, tl_notebook_get_notes(together)->pdata[1]);
  assert_notes(together, "2000 slow|");
}

static void
test_trace_that_is_open_twice(void)
{
  g_autoptr(TlTrace) twice = load_pair(SMALL, 0, SMALL, 500000);
  g_autoptr(TlNotebook) notebook = tl_notebook_new(twice, NULL);

  put(notebook, 502000, "in the second");
  assert_notes(notebook, "502000 in the second|");
}

static void
change_text(TlNotebook *notebook, guint index, const char *text)
{
  TlNote note = *(TlNote *)tl_notebook_get_notes(notebook)->pdata[index];

  note.text = (char *)text;
  tl_notebook_put(notebook, &note);
}

static char *
shelf_path(const char *name)
{
  g_autofree char *folder = tl_shelf_folder();

  return g_build_filename(folder, name, NULL);
}

static void
test_two_files_with_one_id(void)
{
  g_autoptr(TlNotebook) notebook = open_notebook("trace", SMALL, NULL);
  g_autofree char *second = shelf_path(SMALL_FINGERPRINT "-2.json");
  put(notebook, 1, "old");

  g_autoptr(TlNotes) backup = tl_notebook_export(notebook, NULL);
  g_autoptr(GBytes) json = tl_notes_to_json(backup);
  change_text(notebook, 0, "new");
  g_assert_true(g_file_set_contents(second, g_bytes_get_data(json, NULL), -1, NULL));

  g_autoptr(TlNotebook) again = open_notebook("trace", SMALL, NULL);
  assert_notes(again, "1 new|1 old|");
  tl_notebook_remove(again, tl_notebook_get_notes(again)->pdata[1]);
  assert_notes(again, "1 new|");
}

static void
test_failed_change_is_tried_again(void)
{
  TlNotebook *notebook = open_notebook("trace", SMALL, NULL);
  g_autofree char *lock = shelf_path("lock");

  put(notebook, 1, "old");
  g_assert_no_errno(g_unlink(lock));
  g_assert_no_errno(g_mkdir(lock, 0700));
  change_text(notebook, 0, "new");
  assert_notes(notebook, "1 new|");
  g_assert_no_errno(g_rmdir(lock));
  g_object_unref(notebook);

  g_autoptr(TlNotebook) again = open_notebook("trace", SMALL, NULL);
  assert_notes(again, "1 new|");
}

static void
test_what_cannot_be_read_is_not_written(void)
{
  g_autoptr(TlNotebook) notebook = open_notebook("trace", SMALL, NULL);
  g_autoptr(TlSavedView) view = tl_saved_view_new();

  put(notebook, 1, "precious");
  view->scroll = -1;
  tl_notebook_keep_view(notebook, view);

  g_autoptr(TlNotebook) again = open_notebook("trace", SMALL, NULL);
  assert_notes(again, "1 precious|");
}

static void
test_view_and_shifts_stay(void)
{
  g_autoptr(TlTrace) aligned = load_pair(SMALL, 0, OTHER, 7);
  g_autoptr(TlTrace) swapped = load_pair(OTHER, 0, SMALL, 0);
  g_autoptr(TlNotebook) notebook = tl_notebook_new(aligned, NULL);
  g_autoptr(TlSavedView) view = tl_saved_view_new();
  g_autoptr(TlNotes) with_neither = tl_notes_about(swapped);

  view->scroll = 40;
  tl_notebook_keep_view(notebook, view);
  g_assert_true(tl_shelf_import(with_neither, NULL));

  g_autoptr(TlNotes) kept = tl_notes_read_kept(swapped);
  g_assert_cmpint(g_array_index(kept->traces, TlNotedTrace, 0).shift, ==, 7);
  g_assert_false(g_array_index(kept->traces, TlNotedTrace, 1).aligned);
  g_assert_cmpint(kept->view->scroll, ==, 40);
}

static void
test_note_about_no_listed_trace(void)
{
  g_autoptr(GError) error = NULL;
  const char *path = test_write_file(
      "notes",
      "{\"format\": \"tracelane-notes\", \"version\": 1,"
      "\"traces\": [{\"name\": \"x\", \"fingerprint\": \"" SMALL_FINGERPRINT "\"}], \"notes\": "
      "[{\"id\": \"1\", \"ts\": 0, \"dur\": 0, \"text\": \"\", \"trace\": \"" LARGE_FINGERPRINT
      "\"}]}",
      -1);

  g_assert_null(tl_notes_read_file(path, &error));
  g_assert_error(error, TL_ERROR, TL_ERROR_DAMAGED);
}

static void
test_any_text_comes_back(void)
{
  g_autoptr(TlNotebook) notebook = open_notebook("trace", SMALL, NULL);
  g_autoptr(GString) text = g_string_new("\\u0041 /* 😀");

  for (gunichar character = 1; character < 0x2100; character++)
    g_string_append_unichar(text, character);
  put(notebook, 1, text->str);

  g_autoptr(TlNotes) kept = tl_shelf_read(SMALL_FINGERPRINT, NULL);
  g_autoptr(GBytes) json = tl_notes_to_json(kept);
  g_assert_cmpuint(kept->notes->len, ==, 1);
  g_assert_cmpstr(((TlNote *)kept->notes->pdata[0])->text, ==, text->str);
  g_assert_null(strchr(g_bytes_get_data(json, NULL), '\x1f'));
}

static void
run_on_empty_shelf(gconstpointer test)
{
  use_empty_shelf();
  ((GTestFunc)test)();
}

static void
add(const char *name, GTestFunc test)
{
  g_test_add_data_func(name, test, run_on_empty_shelf);
}

int
main(int argc, char **argv)
{
  g_autofree char *home = g_dir_make_tmp("tracelane-test-XXXXXX", NULL);
  g_autofree char *data = g_build_filename(home, "data", NULL);

  g_setenv("XDG_DATA_HOME", data, TRUE);
  test_init(&argc, &argv);
  add("/notes/fingerprints", test_fingerprints_never_change);
  add("/notes/version-1", test_version_1_opens_whole);
  add("/notes/follow-the-content", test_notes_follow_the_content);
  add("/notes/move-with-their-trace", test_notes_move_with_their_trace);
  add("/notes/two-windows", test_two_windows_share);
  add("/notes/racing-writers", test_racing_writers_lose_nothing);
  g_test_add_data_func("/notes/unreadable/empty", "", test_unreadable_file_is_kept);
  g_test_add_data_func("/notes/unreadable/cut", "{\"format\": \"tracelane-notes\", \"ver",
                       test_unreadable_file_is_kept);
  g_test_add_data_func("/notes/unreadable/newer",
                       "{\"format\": \"tracelane-notes\", \"version\": 2}",
                       test_unreadable_file_is_kept);
  add("/notes/unwritable-folder", test_unwritable_folder_loses_nothing_on_screen);
  add("/notes/fingerprint-as-path", test_fingerprint_cannot_be_a_path);
  add("/notes/more-traces-than-are-open", test_file_about_more_traces_than_are_open);
  add("/notes/adopted-note-is-apart", test_adopted_note_is_apart_from_its_original);
  add("/notes/open-twice", test_trace_that_is_open_twice);
  add("/notes/two-files-with-one-id", test_two_files_with_one_id);
  add("/notes/tried-again", test_failed_change_is_tried_again);
  add("/notes/unreadable/never-written", test_what_cannot_be_read_is_not_written);
  add("/notes/view-and-shifts-stay", test_view_and_shifts_stay);
  add("/notes/about-no-listed-trace", test_note_about_no_listed_trace);
  add("/notes/any-text", test_any_text_comes_back);

  int status = g_test_run();
  g_unlink(data);
  g_rmdir(home);
  return status;
}
