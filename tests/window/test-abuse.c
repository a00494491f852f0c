/* Rounds of random input, which must cause no crash, warning, hang or leak. See README.md. */
#include "hands.h"
#include "hostile.h"
#include "inputs.h"
#include "inspection.h"
#include "moves.h"

#include "traces.h"

#include <unistd.h>

/* SIGALRM ends the program when one move takes longer. */
#define HANG_SECONDS 120

static int first_round = 1;
static int n_rounds = 2;
static int n_moves = 100;
static GStrv given_traces;

static const char *
copy_given_trace(GRand *random, guint index)
{
  const char *path = given_traces[g_rand_int_range(random, 0, (int)g_strv_length(given_traces))];
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *copy = g_strdup_printf("%u-%s", index, name);
  g_autoptr(GSubprocess) copier = start_program(
      0, (const char *[]){"cp", "-RL", "--no-preserve=mode", "--", path, test_path(copy), NULL});

  g_test_message("trace %s", path);
  wait_for_success(copier);
  return test_path(copy);
}

static void
prepare_traces(Round *round)
{
  for (guint i = 0; given_traces && i < N_ROUND_TRACES; i++)
    round->traces[i] = copy_given_trace(round->random, i);
  if (!given_traces) {
    round->traces[0] = write_server("server.json");
    round->traces[1] = write_hostile_trace(1);
    round->traces[2] = test_write_file("stacks.folded", "main;parse 3\nmain;draw;fill 7\n", -1);
  }
}

static bool
close_a_window(void)
{
  if (front_window())
    gtk_window_close(front_window());
  return front_window() != NULL;
}

static void
test_round(void)
{
  guint32 number = g_ascii_strtoull(strrchr(g_test_get_path(), '/') + 1, NULL, 10);
  g_autoptr(GRand) random = g_rand_new_with_seed(number);
  g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
  Round round = {random, texts};

  watch_widgets();
  /* Its links would start a browser. */
  g_action_map_remove_action(G_ACTION_MAP(g_application_get_default()), "about");
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", number % 2, NULL);
  prepare_traces(&round);
  tl_window_open_each(the_window(), (const char *[]){round.traces[number % 2], NULL});
  wait_until(!tl_tab_is_loading(tl_window_get_tab(the_window())));

  for (guint32 move = 0; move < (guint32)n_moves; move++) {
    /* Where timing makes one move differ, the later ones are still the same. */
    g_rand_set_seed_array(random, (guint32[]){number, move}, 2);
    alarm(HANG_SECONDS);
    make_random_move(&round);
    assert_windows_are_plain();
  }

  let_go_of_all();
  wait_until(!close_a_window());
  wait_for_widgets_to_be_freed();
  alarm(0);
}

int
main(int argc, char **argv)
{
  const GOptionEntry options[] = {
      {"first", 0, 0, G_OPTION_ARG_INT, &first_round, "The first round, which is its seed", "N"},
      {"rounds", 0, 0, G_OPTION_ARG_INT, &n_rounds, "The number of rounds", "N"},
      {"moves", 0, 0, G_OPTION_ARG_INT, &n_moves, "The number of moves in a round", "N"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given_traces, NULL, "[TRACE…]"},
      {NULL},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_autoptr(GError) error = NULL;

  g_option_context_add_main_entries(context, options, NULL);
  g_option_context_parse(context, &argc, &argv, &error);
  g_assert_no_error(error);

  g_autofree WindowTest *tests = g_new(WindowTest, n_rounds);
  for (int i = 0; i < n_rounds; i++) {
    g_autofree char *path = g_strdup_printf("/abuse/%d", first_round + i);

    tests[i] = (WindowTest){g_intern_string(path), test_round};
  }
  return run_window_tests(argc, argv, tests, n_rounds);
}
