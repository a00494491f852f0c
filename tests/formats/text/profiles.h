/* Checks that the importers of samples share. */
#pragma once

#include "support/traces.h"

/* For each sample: its tid, its weight, and the names of its frames from the outermost. */
#define SAMPLES_SQL                                                                                \
  "with recursive path(id, names) as ("                                                            \
  " select k.id, f.name from stack k join frame f on f.id = k.frame_id where k.parent_id is null"  \
  " union all select k.id, names || '>' || f.name from path"                                       \
  " join stack k on k.parent_id = path.id join frame f on f.id = k.frame_id) "                     \
  "select t.tid, printf('%.12g', s.weight), names from sample s left join thread t using (utid)"   \
  " left join path on path.id = s.stack_id order by s.id"

#define FRAMES_SQL "select name, module, file, line from frame order by 1, 2, 3, 4"
#define THREADS_SQL                                                                                \
  "select p.pid, p.name, t.tid, t.name from thread t left join process p using (upid)"             \
  " order by t.tid"
#define PROBLEMS_SQL "select kind, count from problem order by 1"
#define SAMPLE_ARGS_SQL                                                                            \
  "select key, coalesce(string_value, int_value) from sample s join args using (arg_set_id)"       \
  " order by s.id, key"

/* With CRLF, and with no last newline or a second one, @text gives the same samples. */
void test_assert_line_ends_do_not_matter(const char *text);

/* See support/cuts.h. */
void test_assert_cuts_are_honest(const char *bytes, gsize size, const char *looks_whole);

void test_assert_not_a_trace(const char *text);
